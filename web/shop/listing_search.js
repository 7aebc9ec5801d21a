/** Turns the address into searches, and finds the facets that suit their products. */

import { quoted, route } from "../shared/api.js";
import { chosenValues } from "./address.js";
import { facetCandidates } from "./attributes.js";
import { FOR_CARDS } from "./cards.js";
import { lineage } from "./categories.js";

/** @import { Query } from "../shared/api.js" */
/** @import { Results, Value } from "./answers.js" */
/** @import { Shop } from "./shop.js" */

export const PAGE_SIZE = 24;
export const LAST_PAGE = Math.floor(10000 / PAGE_SIZE) + 1;
export const FACET_LIMIT = 50;
export const ON_SALE = "discount_percent > 0";
export const AMOUNT = /^\d{1,12}(\.\d{1,4})?$/;
export const SORTS = new Map([
  ["cheapest", { label: "Price: low to high", order: "price:asc" }],
  ["dearest", { label: "Price: high to low", order: "price:desc" }],
  ["discount", { label: "Biggest discount", order: "discount_percent:desc" }],
  ["name", { label: "Name: A to Z", order: "title:asc" }],
]);

const SAMPLE_SIZE = 60;
const MOST_VALUES = 1000;
const MOST_ATTRIBUTE_FACETS = 8;

/** The attributes of the last scope, so that its facets stay put while the shopper ticks them. */
let known = { scope: "", names: /** @type {string[]} */ ([]) };

/** @param {(string | false)[]} terms */
function allOf(terms) {
  return terms.filter(Boolean).join(" AND ");
}

/** @param {string} path */
function inCategory(path) {
  return path !== "" && `category = ${quoted(path)}`;
}

/**
 * Values that hardly any two products share, such as codes, narrow nothing down.
 * @param {Value[]} values
 * @param {number} total
 */
function isWorthShowing(values, total) {
  const isLikeCode = values.length > 10 && (values[0]?.count ?? 0) < Math.max(2, total / 50);
  return values.length > 1 && !isLikeCode;
}

export class ListingSearch {
  /**
   * @param {Shop} shop
   * @param {URLSearchParams} address
   * @param {AbortSignal} signal
   */
  constructor(shop, address, signal) {
    const amount = (/** @type {string} */ name) => AMOUNT.exec(address.get(name) ?? "")?.[0] ?? "";
    this.shop = shop;
    this.signal = signal;
    this.slug = address.get("page") ?? "";
    this.words = this.slug ? "" : (address.get("q") ?? "");
    this.isUnfinished = address.has("typing");
    this.category = address.get("category") ?? "";
    this.chosen = chosenValues(address);
    this.min = amount("min");
    this.max = amount("max");
    this.onSale = address.has("sale");
    this.sort = SORTS.has(address.get("sort") ?? "") ? String(address.get("sort")) : "";
    this.number = Math.min(Math.max(Number.parseInt(address.get("p") ?? "") || 1, 1), LAST_PAGE);
    this.offset = (this.number - 1) * PAGE_SIZE;
  }

  /** Each field has terms of its own, which is what lets its facet ignore them. */
  #filter(category = this.category) {
    return allOf([
      inCategory(category),
      ...[...this.chosen].map(
        ([field, values]) => `${field} IN [${values.map(quoted).join(", ")}]`,
      ),
      this.min && `price >= ${this.min}`,
      this.max && `price <= ${this.max}`,
      this.onSale && ON_SALE,
    ]);
  }

  #text() {
    return { q: this.words, prefix: this.isUnfinished || null };
  }

  /**
   * @param {Query} query
   * @returns {Promise<Results>}
   */
  async #search(query) {
    if (!this.slug) return this.shop.read("search", { ...this.#text(), ...query }, this.signal);
    return (await this.shop.read(route`pages/${this.slug}`, query, this.signal)).products;
  }

  async #attributeFields() {
    const { api, channel } = this.shop;
    const scope = JSON.stringify([api.catalog, channel.name, this.slug, this.words, this.category]);
    if (known.scope !== scope) {
      const filter = allOf([inCategory(this.category)]);
      const { hits } = await this.#search({ filter, fields: "attributes", limit: SAMPLE_SIZE });
      known = { scope, names: facetCandidates(hits) };
    }
    return known.names.map((name) => `attributes.${name}`);
  }

  /**
   * The categories below the chosen one or, if it has none, beside it.
   * @param {Value[]} below
   */
  async #branches(below) {
    if (below.length > 0 || !this.category) return below;
    const filter = this.#filter(lineage(this.category).at(-2) ?? "");
    const query = { filter, facets: "category", facet_limit: FACET_LIMIT, limit: 0 };
    return (await this.#search(query)).facets?.category ?? [];
  }

  async run() {
    const attributes = await this.#attributeFields();
    const fields = new Set([
      "brand",
      ...attributes,
      ...this.chosen.keys(),
      "availability",
      "source",
    ]);
    const results = await this.#search({
      ...FOR_CARDS,
      filter: this.#filter(),
      facets: ["category", "price", ...fields],
      facet_limit: FACET_LIMIT,
      sort: SORTS.get(this.sort)?.order,
      limit: PAGE_SIZE,
      offset: this.offset,
    });
    const valuesOf = (/** @type {string} */ field) => results.facets?.[field] ?? [];
    const useful = attributes
      .filter((field) => isWorthShowing(valuesOf(field), results.total))
      .slice(0, MOST_ATTRIBUTE_FACETS);
    const isShown = (/** @type {string} */ field) =>
      this.chosen.has(field) ||
      (attributes.includes(field) ? useful.includes(field) : valuesOf(field).length > 1);
    return {
      results,
      facets: [...fields].filter(isShown).map((field) => ({ field, values: valuesOf(field) })),
      branches: await this.#branches(valuesOf("category")),
    };
  }

  /**
   * The values of a facet that match what was typed into it.
   * @param {string} field
   * @param {string} typed
   * @returns {Promise<Value[]>}
   */
  async findValues(field, typed) {
    const filter = this.#filter();
    if (!this.slug) {
      const query = { ...this.#text(), filter, facet_query: typed, facet_limit: FACET_LIMIT };
      return (await this.shop.read(route`facets/${field}`, query, this.signal)).values;
    }
    // The facet search knows nothing of a page's stored search.
    const { facets } = await this.#search({
      filter,
      facets: field,
      facet_limit: MOST_VALUES,
      limit: 0,
    });
    const matches = (/** @type {Value} */ each) =>
      each.value.toLowerCase().includes(typed.toLowerCase());
    return (facets?.[field] ?? []).filter(matches).slice(0, FACET_LIMIT);
  }
}

/** @typedef {Awaited<ReturnType<ListingSearch["run"]>>} Found */
