/** What a search answers, and what the catalog offers to choose from. */

import { element, fill, newId } from "../shared/dom.js";
import { labelOf } from "../shared/format.js";
import { afterPause } from "../shared/timing.js";
import { select, textInput } from "./forms.js";

/** @import { Visit } from "./sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Settings } from "../shared/dom.js" */
/** @import { Explanation } from "../search/explanation.js" */
/** @import { StoredSynonyms } from "../search/synonym_entries.js" */

/**
 * An offer, or a record with fields of its own.
 * @typedef {object} Hit
 * @property {string} source
 * @property {string} id
 * @property {string} [title]
 * @property {string} [name]
 * @property {string} [brand]
 * @property {string[]} [images]
 * @property {string | null} [price]
 * @property {string} [currency]
 * @property {string} [availability]
 * @property {string} [product]
 * @property {number} [offers]
 * @property {boolean} [pinned]
 * @property {{ title?: string }} [highlight]
 * @property {Explanation} [explain]
 */
/**
 * @typedef {object} Results
 * @property {number} total
 * @property {Hit[]} hits
 * @property {{ q: string, reason: string, steps?: string[] }} [relaxed]
 * @property {string[]} [rules]
 * @property {string} [rewritten]
 * @property {string} [redirect]
 * @property {string[]} [warnings]
 * @property {Record<string, unknown>} [facets]
 */
/**
 * @typedef {object} Configuration
 * @property {{ fields?: Record<string, string | { type: string }> }} [catalog]
 * @property {{ channels?: Record<string, unknown> }} [pricing]
 * @property {{ synonyms?: StoredSynonyms[] }} [search]
 */
/** @typedef {{ value: string, label: string }} Choice */

const NOT_FIELDS = new Set(["source", "id", "title", "pinned", "highlight", "explain"]);
const MOST_FIELDS = 8;
const MOST_LOOKED_UP = 1000;
const OFFER_ORDERS = [
  { value: "price:asc", label: "Lowest price first" },
  { value: "price:desc", label: "Highest price first" },
  { value: "discount_percent:desc", label: "Biggest discount first" },
  { value: "popularity:desc", label: "Most popular first" },
  { value: "title:asc", label: "Title, A to Z" },
];

/**
 * "acme/A1", as rules name an offer.
 * @param {Hit} hit
 */
export function nameOf(hit) {
  return `${hit.source}/${hit.id}`;
}

/**
 * As opposed to a condition.
 * @param {string} text
 */
export function isOfferName(text) {
  return /^\s*[a-z0-9_-]+\/\s*\S/.test(text);
}

/** @param {Hit} hit */
export function titleOf(hit) {
  return String(hit.title ?? hit.name ?? hit.id);
}

/** @param {Hit} record */
export function recordFields(record) {
  const pairs = Object.entries(record)
    .filter(([name]) => !NOT_FIELDS.has(name))
    .slice(0, MOST_FIELDS)
    .map(([name, value]) =>
      element(
        "div",
        {},
        element("dt", {}, labelOf(name)),
        element("dd", {}, [value].flat().join(", ")),
      ),
    );
  return pairs.length > 0 && element("dl", { class: "hit-fields small" }, pairs);
}

/**
 * The offers of those names that the catalog has.
 * @param {Api} api
 * @param {string[]} names
 * @returns {Promise<Map<string, Hit>>}
 */
export async function lookUp(api, names) {
  const distinct = [...new Set(names.filter(isOfferName))];
  const found = new Map();
  for (let start = 0; start < distinct.length; start += MOST_LOOKED_UP) {
    const { offers } = await api.post("offers/lookup", {
      ids: distinct.slice(start, start + MOST_LOOKED_UP),
    });
    for (const offer of offers) found.set(offer.asked, offer);
  }
  return found;
}

/**
 * A value that is none of the choices is added to them, so that it is not lost.
 * @param {Choice[]} choices
 * @param {string} value
 * @param {string} label
 */
function selectKeeping(choices, value, label = value) {
  const isKnown = choices.some((choice) => choice.value === value);
  return select(isKnown ? choices : [...choices, { value, label }], { value });
}

/**
 * @param {Configuration} configuration
 * @param {string} value
 */
export function channelSelect(configuration, value) {
  const names = Object.keys(configuration.pricing?.channels ?? {}).filter(
    (name) => name !== "default",
  );
  const choices = names.sort().map((name) => ({ value: name, label: name }));
  return selectKeeping(
    [{ value: "", label: "default" }, ...choices],
    value === "default" ? "" : value,
  );
}

/** @param {string} order Such as "price:asc,title:desc". */
function orderLabel(order) {
  return labelOf(
    order.replaceAll(",", ", then ").replaceAll(":asc", " rising").replaceAll(":desc", " falling"),
  );
}

/**
 * @param {Visit} visit
 * @param {Configuration} configuration
 * @param {string} value
 */
export function orderSelect(visit, configuration, value) {
  const declared = Object.entries(configuration.catalog?.fields ?? {})
    .filter(([, type]) => (typeof type === "string" ? type : type.type) !== "geo")
    .flatMap(([name]) => [`${name}:asc`, `${name}:desc`])
    .map((order) => ({ value: order, label: orderLabel(order) }));
  const usual = visit.catalog.kind === "offers" ? OFFER_ORDERS : [];
  return selectKeeping(
    [{ value: "", label: "Best match first" }, ...usual, ...declared],
    value,
    orderLabel(value),
  );
}

/**
 * A text input that proposes values as one types. `list` has to be put into the page too.
 * @param {(typed: string) => Promise<Choice[]>} propose
 * @param {Settings} settings
 */
export function proposingInput(propose, settings) {
  const list = element("datalist", { id: newId() });
  const input = textInput({ ...settings, list: list.id });
  const refresh = afterPause(async () => {
    const typed = input.value;
    // Proposals are a help only, so typing goes on without them.
    const choices = await propose(typed).catch(() => []);
    if (typed === input.value)
      fill(
        list,
        choices.map(({ value, label }) => element("option", { value }, label)),
      );
  });
  input.addEventListener("input", refresh);
  input.addEventListener("focus", refresh);
  return { input, list };
}
