/** A search rule in plain sentences. */

import { isOfferName, titleOf } from "../console/catalog.js";
import { listed } from "../console/editing.js";
import { element } from "../shared/dom.js";
import { count, moment } from "../shared/format.js";
import { phrasesOf, pinsOf, rulePath, weightsOf } from "./rule_shape.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Hit } from "../console/catalog.js" */
/** @import { Rule } from "./rule_shape.js" */

const MOST_NAMED = 4;
const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const ALL_OF = new Intl.ListFormat("en-GB");
const ANY_OF = new Intl.ListFormat("en-GB", { type: "disjunction" });

/**
 * @param {Visit} visit
 * @param {string} id
 */
export function ruleLink(visit, id) {
  return element("a", { href: visit.link(rulePath(id)) }, id);
}

/**
 * @param {Intl.ListFormat} format
 * @param {string[]} items
 */
function series(format, items) {
  if (items.length <= MOST_NAMED + 1) return format.format(items);
  return format.format([...items.slice(0, MOST_NAMED), `${count(items.length - MOST_NAMED)} more`]);
}

/** @param {string} text */
function inQuotes(text) {
  return text.trim() === "" ? "empty" : `“${text}”`;
}

/** @param {string} time */
function timeWords(time) {
  if (Number.isNaN(Date.parse(time))) return time;
  return isDay(time) ? DAYS.format(new Date(time)) : moment(time);
}

/** @param {string} time */
export function isDay(time) {
  return /^\d{4}-\d\d-\d\d$/.test(time);
}

/**
 * "When the search is “tv”, on the channel de".
 * @param {Rule} rule
 */
export function triggerWords(rule) {
  const tests = Object.entries(phrasesOf(rule))
    .filter(([, phrases]) => phrases.length > 0)
    .map(([test, phrases]) => `${test.replace("_", " ")} ${series(ANY_OF, phrases.map(inQuotes))}`);
  const parts = [
    tests.length > 0 ? `When the search ${tests.join(", or ")}` : "In every search",
    rule.category && `within ${series(ANY_OF, listed(rule.category).map(inQuotes))}`,
    rule.channels && `on the channel ${series(ANY_OF, listed(rule.channels))}`,
    [rule.starts && `from ${timeWords(rule.starts)}`, rule.ends && `until ${timeWords(rule.ends)}`]
      .filter(Boolean)
      .join(" "),
  ];
  return parts.filter(Boolean).join(", ");
}

/**
 * A sentence for each thing that it does.
 * @param {Rule} rule
 * @param {Map<string, Hit>} offers For their titles.
 * @returns {string[]}
 */
export function actionWords(rule, offers) {
  /** @param {string} text */
  function target(text) {
    const offer = offers.get(text);
    if (offer) return `“${titleOf(offer)}”`;
    return isOfferName(text) ? `${text} (not in the catalog)` : `whatever has ${text}`;
  }

  /** @param {Rule["boost"]} weights */
  const weighted = (weights) =>
    weightsOf(weights).map(({ text, by }) => target(text) + (by ? ` by ${by} times` : ""));
  /** @type {[string, string[]][]} */
  const lists = [
    ["Pin", pinsOf(rule).map(({ offer, position }) => `${target(offer)} at position ${position}`)],
    ["Hide", [...new Set(listed(rule.hide).map(target))]],
    ["Boost", weighted(rule.boost)],
    ["Bury", weighted(rule.bury)],
  ];
  const sentences = [
    typeof rule.rewrite === "string" &&
      `Search for ${rule.rewrite ? `“${rule.rewrite}”` : "everything"} instead`,
    rule.replace_words && `Replace those words with “${rule.replace_words}”`,
    (rule.remove_words || rule.replace_words === "") && "Leave those words out",
    rule.filter && `Show only what has ${rule.filter}`,
    ...lists.map(([verb, items]) => items.length > 0 && `${verb} ${series(ALL_OF, items)}`),
    rule.redirect && `Send the shopper to ${rule.redirect}`,
  ];
  return sentences.flatMap((each) => each || []);
}
