/** Which of a catalog's attributes shoppers get to see, under what names and in what order. */

import { element } from "../shared/dom.js";
import { labelOf } from "../shared/format.js";

/** @import { Offer } from "./answers.js" */

export const COLOR_NAMES = ["color", "colour"];

const MOST_CANDIDATES = 16;
const LONGEST_FACET_VALUE = 40;
/** The share of the sampled products that must have an attribute for it to be a facet. */
const LEAST_SHARE = 0.3;

/** Patterns for words of the names that feeds and shops' exports have for machines. */
const TECHNICAL_WORDS = `
  (category|product|vendor|merchant|parent)?ids? identifier slug handle ur[il]s? links? images? img
  date time(stamp)? (cre|upd)ated published visibility position seo meta google custom_label
  price currency tax(able)? shipping delivery fulfillment inventory qty backorders
  (manage|deferred)_stock is_decimal attribute_set product_(type|websites)
  ^included gift_card variant_(grams|weight)`;
const TECHNICAL = new RegExp(
  `(^|[._])(${TECHNICAL_WORDS.trim().split(/\s+/).join("|")})($|[._\\d])`,
);
/** Addresses, and JSON. */
const MACHINE_VALUE = /^((https?:)?\/\/|\[?\{"|\[["\]])/;
const UNITS = new Map(
  Object.entries({ gb: "GB", tb: "TB", kg: "kg", mm: "mm", cm: "cm", ml: "ml", rpm: "rpm" }),
);
const LETTER_SIZES = "xxxs xxs xs s m l xl xxl 2xl xxxl 3xl 4xl 5xl".split(" ");
export const NATURALLY = new Intl.Collator("en", { numeric: true });

/** @param {string} name */
export function attributeLabel(name) {
  if (COLOR_NAMES.includes(name)) return "Colour";
  const [, stem = "", ending = ""] = /^(.+)_([a-z]+)$/.exec(name) ?? [];
  return UNITS.has(ending) ? `${labelOf(stem)} (${UNITS.get(ending)})` : labelOf(name);
}

/**
 * Each with its values.
 * @param {Offer} offer
 */
export function shownAttributes(offer) {
  const all = Object.entries(offer.attributes ?? {}).map(
    ([name, value]) => /** @type {const} */ ([name, [value].flat().map(String)]),
  );
  const isForMachines = (/** @type {string} */ value) => MACHINE_VALUE.test(value);
  return new Map(
    all.filter(([name, values]) => !TECHNICAL.test(name) && !values.some(isForMachines)),
  );
}

/**
 * Colour and size come before all others.
 * @param {string} name
 */
export function prominence(name) {
  return COLOR_NAMES.includes(name) ? 2 : Number(name === "size");
}

/**
 * The attributes that many of these offers have, with short values.
 * @param {Offer[]} sample
 */
export function facetCandidates(sample) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const [name, values] of sample.flatMap((offer) => [...shownAttributes(offer)])) {
    const isShort = values.every((value) => value.length <= LONGEST_FACET_VALUE);
    if (isShort) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count >= LEAST_SHARE * sample.length)
    .sort((left, right) => prominence(right[0]) - prominence(left[0]) || right[1] - left[1])
    .map(([name]) => name)
    .slice(0, MOST_CANDIDATES);
}

/**
 * A place among numbers and sizes, or NaN for a value that has none.
 * @param {string} value
 */
function rank(value) {
  const size = LETTER_SIZES.indexOf(value.toLowerCase());
  return size >= 0 ? size - LETTER_SIZES.length : Number.parseFloat(value);
}

/**
 * Numbers and sizes are put from small to large. Anything else keeps its order.
 * @template {{ value: string }} Item
 * @param {Item[]} items
 */
export function inNaturalOrder(items) {
  if (items.some(({ value }) => Number.isNaN(rank(value)))) return items;
  return items.toSorted(
    (left, right) =>
      rank(left.value) - rank(right.value) || NATURALLY.compare(left.value, right.value),
  );
}

/** Softer than CSS's colours of the same names. */
const SHADES = new Map(
  Object.entries({
    beige: "#d9c6a5",
    black: "#33383d",
    blue: "#4479b8",
    brown: "#8a5e3f",
    green: "#4f8a6b",
    navy: "#2c3e63",
    orange: "#e38638",
    pink: "#e5a3ae",
    purple: "#7b5aa6",
    red: "#c4473d",
    yellow: "#e9bf4b",
  }),
);

/**
 * A dot in that colour, or null for a name that tells a browser nothing.
 * @param {string} name
 */
export function swatch(name) {
  const word = name.toLowerCase().replaceAll(" ", "");
  if (!/^[a-z]+$/.test(word) || !CSS.supports("color", word)) return null;
  const dot = element("span", { class: "swatch" });
  dot.style.backgroundColor = SHADES.get(word) ?? word;
  return dot;
}
