/** A hit's score, in plain words and small bars. */

import { element } from "../shared/dom.js";
import { labelOf } from "../shared/format.js";

/** @typedef {{ word: string, field?: string, match?: string, score: number }} WordScore */
/** @typedef {{ name: string, factor: number }} Factor */
/** @typedef {{ score: number, words: WordScore[], factors: Factor[] }} Explanation */

const SCORES = new Intl.NumberFormat(undefined, {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});
const FACTORS = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });

// A factor of this much, or of its inverse, fills its bar.
const STRONG_FACTOR = 4;

const PLACES = new Map([
  ["title", "the title"],
  ["brand", "the brand"],
  ["category", "the category"],
  ["code", "a code"],
  ["attributes", "a field"],
  ["description", "the description"],
]);

const MATCHES = new Map([
  ["other_form", "in another form"],
  ["synonym", "through a synonym"],
  ["joined", "joined to its neighbour"],
  ["split", "as two words"],
  ["compound", "within a longer word"],
  ["prefix", "as the start of a word"],
  ["typo", "with its spelling corrected"],
  ["number", "without its unit"],
]);

const REASONS = new Map([
  ["thing", "The title names the very thing searched for"],
  ["companion", "The title only says that it goes with that thing"],
  ["proximity", "The words stand close together in the title"],
  ["whole_title", "The title is exactly the search"],
  ["popularity", "It is popular with shoppers"],
  ["out_of_stock", "It is out of stock"],
  ["missing_word", "One of the words is missing"],
]);

/**
 * @param {number} share From 0 to 1.
 * @param {string} tone
 */
function bar(share, tone = "") {
  const filled = element("span", { class: tone });
  filled.style.width = `${100 * Math.min(share || 0, 1)}%`;
  return element("span", { class: "score-bar" }, filled);
}

/** @param {WordScore} found */
function wordSentence({ word, field, match = "" }) {
  if (!field) return `“${word}” was not found`;
  const how = MATCHES.has(match) ? `, ${MATCHES.get(match)}` : "";
  return `“${word}” is in ${PLACES.get(field) ?? field}${how}`;
}

/**
 * @param {Factor} found
 * @param {string[]} rules The ids of those that fired.
 */
function factorSentence({ name, factor }, rules) {
  if (rules.includes(name)) return `The rule “${name}” ${factor > 1 ? "boosts" : "buries"} it`;
  if (name === "thing" && factor < 1) return "The title names another kind of thing";
  if (MATCHES.has(name)) return `A word was found only ${MATCHES.get(name)}`;
  return REASONS.get(name) ?? labelOf(name);
}

/**
 * @param {string} text
 * @param {HTMLElement} length
 * @param {string} figure
 */
function line(text, length, figure) {
  return element(
    "li",
    {},
    element("span", {}, text),
    length,
    element("span", { class: "score-figure" }, figure),
  );
}

/**
 * @param {Explanation} why
 * @param {{ bestScore: number, rules: string[] }} among
 */
export function explanation({ score, words, factors }, { bestScore, rules }) {
  if (words.length + factors.length === 0) return null;
  const sum = words.reduce((total, word) => total + word.score, 0);
  const ofWords = words.map((word) =>
    line(wordSentence(word), bar(word.score / sum), `+ ${SCORES.format(word.score)}`),
  );
  const ofFactors = factors.map((found) =>
    line(
      factorSentence(found, rules),
      bar(
        Math.abs(Math.log(found.factor)) / Math.log(STRONG_FACTOR),
        found.factor > 1 ? "raises" : "lowers",
      ),
      `× ${FACTORS.format(found.factor)}`,
    ),
  );
  return element(
    "details",
    { class: "score small" },
    element(
      "summary",
      {},
      element("span", {}, `Score ${SCORES.format(score)}`),
      bar(score / bestScore),
    ),
    element("ul", {}, ofWords, ofFactors),
  );
}
