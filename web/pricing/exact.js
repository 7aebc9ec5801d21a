/** Stored settings as they were written: a bare 1.10 is never a float, and goes back as 1.10. */

/** @typedef {string | boolean | { rawJSON: string }} Scalar */
/** @typedef {Record<string, unknown>} Members */

/**
 * Each number becomes an object that keeps its digits, and that JSON.stringify writes bare again.
 * @param {Response} reply
 */
export async function readExactly(reply) {
  const raw = Reflect.get(JSON, "rawJSON");
  if (!raw) throw new Error("this browser is too old to keep amounts exact; update it");
  /** @type {(name: string, value: unknown, context?: { source: string }) => unknown} */
  const revive = (_, value, context) => (typeof value === "number" ? raw(context?.source) : value);
  return JSON.parse(await reply.text(), revive);
}

/** @param {Scalar | number | null | undefined} value */
export function textOf(value) {
  return String((typeof value === "object" ? value?.rawJSON : value) ?? "");
}

/**
 * One value may stand for a list of one.
 * @param {Scalar | Scalar[] | null | undefined} value
 */
export function listOf(value) {
  return [value ?? []].flat().map(textOf);
}

/**
 * @param {unknown} left
 * @param {unknown} right
 */
export function areSame(left, right) {
  return JSON.stringify(left) === JSON.stringify(right);
}

/**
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

/**
 * What was typed, or nothing if that is blank.
 * @param {{ value: string }} control
 */
export function typed(control) {
  return control.value.trim() || undefined;
}
