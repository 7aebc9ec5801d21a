/** Lays what was changed in a form over what is stored, and keeps all else as it is. */

/** @typedef {Record<string, unknown>} Members */

/**
 * @param {unknown} left
 * @param {unknown} right
 */
export function areSame(left, right) {
  return JSON.stringify(left) === JSON.stringify(right);
}

/**
 * What JSON.rawJSON makes has no prototype, and so stays a single value.
 * @param {unknown} value
 * @returns {value is Members}
 */
export function hasMembers(value) {
  return value instanceof Object && !Array.isArray(value);
}

/**
 * A copy of `target` in which only what differs between `before` and `after` is changed.
 * @template {Members} Target
 * @param {Target} target
 * @param {Members} before
 * @param {Members} after
 * @returns {Target}
 */
export function withChanges(target, before, after) {
  const [made, old, next] = [target, before, after].map((each) => new Map(Object.entries(each)));
  for (const name of new Set([...old.keys(), ...next.keys()])) {
    const [kept, was, is] = [made, old, next].map((each) => each.get(name));
    if (areSame(was, is)) continue;
    if (is === undefined) made.delete(name);
    else if (hasMembers(kept) && hasMembers(was) && hasMembers(is))
      made.set(name, withChanges(kept, was, is));
    else made.set(name, is);
  }
  return /** @type {Target} */ (Object.fromEntries(made));
}
