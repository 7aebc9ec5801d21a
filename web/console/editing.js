/** Edits of one stored thing under If-Match, which keep whatever the editor did not touch. */

import { hasStatus, unlessMissing } from "../shared/api.js";

/** @import { Api, Query } from "../shared/api.js" */

/**
 * @template Value
 * @typedef {{ value: Value, tag: string }} Tagged
 */

const MOST_ATTEMPTS = 5;
const NUMBERS = new Set(["by", "position", "limit", "facet_limit"]);

/**
 * A word such as 0.50 may be stored as a number, and has to keep its spelling.
 * @param {string} name
 * @param {unknown} value
 * @param {{ source?: string }} [written]
 */
function keepSpelling(name, value, written) {
  if (typeof value !== "number" || NUMBERS.has(name)) return value;
  return written?.source ?? String(value);
}

/**
 * @param {Response} reply
 * @returns {Promise<Tagged<any>>}
 */
export async function tagged(reply) {
  const value = JSON.parse(await reply.text(), keepSpelling);
  return { value, tag: reply.headers.get("ETag") ?? "" };
}

/**
 * Null if it is not there.
 * @param {Api} api
 * @param {string} path
 * @param {Query} [query]
 */
export function readTagged(api, path, query) {
  return api.send("GET", path, { query }).then(tagged, unlessMissing);
}

/**
 * The headers of a write that holds only while the stored thing is still `seen`.
 * @param {{ tag: string } | null} seen Null if there was none.
 * @returns {Record<string, string>}
 */
export function whileStill(seen) {
  return seen ? { "If-Match": seen.tag } : { "If-None-Match": "*" };
}

/**
 * Makes a small change to what is stored now, and makes it again if somebody came in between.
 * @template Value
 * @param {Api} api
 * @param {string} path
 * @param {(stored: Value | null) => Value | null} change Null deletes it.
 */
export async function changeStored(api, path, change) {
  for (let attempt = 1; ; attempt++) {
    const seen = await readTagged(api, path);
    const body = change(seen?.value ?? null) ?? undefined;
    if (!seen && !body) return;
    try {
      await api.send(body ? "PUT" : "DELETE", path, { body, headers: whileStill(seen) });
      return;
    } catch (error) {
      if (!hasStatus(error, 412) || attempt === MOST_ATTEMPTS) throw error;
    }
  }
}

/**
 * A list of one may be stored as that item alone.
 * @template Item
 * @param {Item | Item[] | null | undefined} value
 * @returns {Item[]}
 */
export function listed(value) {
  if (value === null || value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/**
 * The parts of a text that are not blank.
 * @param {string} text
 * @param {string | RegExp} separator
 */
export function partsOf(text, separator) {
  return text
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);
}

/**
 * "summer-sale" for "Summer sale!".
 * @param {string} text
 */
export function slugOf(text) {
  const plain = text.toLowerCase().replaceAll("ß", "ss").normalize("NFKD").replace(/\p{M}/gu, "");
  return partsOf(plain.slice(0, 80), /[^a-z0-9]+/).join("-");
}
