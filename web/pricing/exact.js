/** Stored settings as they were written: a bare 1.10 is never a float, and goes back as 1.10. */

/** @typedef {string | boolean | { rawJSON: string }} Scalar */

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
 * What was typed, or nothing if that is blank.
 * @param {{ value: string }} control
 */
export function typed(control) {
  return control.value.trim() || undefined;
}
