/** A search rule as it is stored, and its parts in one form each. */

import { listed, tagged } from "../console/editing.js";
import { route } from "../shared/api.js";

/** @import { Api } from "../shared/api.js" */

/** @typedef {string | string[]} Texts */
/** @typedef {string | { offer: string, position?: number }} StoredPin */
/** @typedef {string | { offers?: Texts, filter?: string, by?: number }} StoredWeight */
/**
 * @typedef {object} Rule
 * @property {string} id
 * @property {string} [description]
 * @property {Texts | { is?: Texts, starts_with?: Texts, contains?: Texts }} [query]
 * @property {Texts} [category]
 * @property {Texts} [channels]
 * @property {string} [starts]
 * @property {string} [ends]
 * @property {string} [rewrite]
 * @property {string} [replace_words]
 * @property {boolean} [remove_words]
 * @property {string} [filter]
 * @property {StoredWeight | StoredWeight[]} [boost]
 * @property {StoredWeight | StoredWeight[]} [bury]
 * @property {StoredPin | StoredPin[]} [pin]
 * @property {Texts} [hide]
 * @property {string} [redirect]
 */
/** @typedef {{ offer: string, position: number }} Pin */
/** @typedef {{ text: string, by?: number, stored: StoredWeight }} Weight `stored` is of it alone. */
/** @typedef {{ rules: Rule[], etags: Record<string, string> }} RuleList */

/** @param {string} id */
export function rulePath(id) {
  return route`search/rules/${id}`;
}

/**
 * @param {Api} api
 * @returns {Promise<RuleList>}
 */
export async function readRules(api) {
  return (await tagged(await api.send("GET", "search/rules"))).value;
}

/** @param {Rule} rule */
export function phrasesOf({ query }) {
  const parts = query && typeof query === "object" && !Array.isArray(query) ? query : { is: query };
  return {
    is: listed(parts.is),
    starts_with: listed(parts.starts_with),
    contains: listed(parts.contains),
  };
}

/**
 * In the order of their positions. Those that have none take the first free ones.
 * @param {Rule} rule
 * @returns {Pin[]}
 */
export function pinsOf(rule) {
  const given = listed(rule.pin).map((pin) => (typeof pin === "string" ? { offer: pin } : pin));
  const taken = new Set(given.map((pin) => pin.position));
  const placed = given.map(({ offer, position = firstFree(taken) }) => {
    taken.add(position);
    return { offer, position };
  });
  return placed.sort((left, right) => left.position - right.position);
}

/** @param {Set<number | undefined>} taken */
export function firstFree(taken) {
  let position = 1;
  while (taken.has(position)) position += 1;
  return position;
}

/**
 * @param {StoredWeight} stored
 * @returns {Weight[]}
 */
function splitWeight(stored) {
  if (typeof stored === "string") return [{ text: stored, stored }];
  const { filter, offers, by } = stored;
  if (filter) return [{ text: filter, by, stored }];
  return listed(offers).map((text) => ({ text, by, stored: { ...stored, offers: text } }));
}

/**
 * One for each offer or condition.
 * @param {Rule["boost"]} weights
 */
export function weightsOf(weights) {
  return listed(weights).flatMap(splitWeight);
}

/**
 * The offers and conditions that its actions name.
 * @param {Rule} rule
 */
export function targetsOf(rule) {
  const weighted = [...weightsOf(rule.boost), ...weightsOf(rule.bury)].map((each) => each.text);
  return [...pinsOf(rule).map((pin) => pin.offer), ...listed(rule.hide), ...weighted];
}

/** @param {Rule} rule */
export function doesSomething(rule) {
  const settings = [rule.rewrite, rule.replace_words, rule.filter, rule.redirect];
  return (
    settings.some((text) => typeof text === "string") ||
    rule.remove_words === true ||
    targetsOf(rule).length > 0
  );
}

/**
 * The one search that the rule is for, on every channel and for good. Null if it is not that plain.
 * @param {Rule} rule
 */
export function soleSearchOf(rule) {
  const { is, starts_with, contains } = phrasesOf(rule);
  const isLimited = [rule.category, rule.channels, rule.starts, rule.ends].some(Boolean);
  return !isLimited && starts_with.length + contains.length === 0 && is.length === 1
    ? (is[0] ?? null)
    : null;
}
