/** What lasts as long as the tab. A browser may refuse to store it, and then a reload forgets it. */

/** @type {Map<string, string>} */
const kept = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return kept.get(name) ?? sessionStorage.getItem(`aisle.${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    sessionStorage.setItem(`aisle.${name}`, value);
  } catch {
    kept.set(name, value);
  }
}
