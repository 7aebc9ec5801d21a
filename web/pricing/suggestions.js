/** The real values that the forms offer. */

import { route } from "../shared/api.js";
import { element, newId } from "../shared/dom.js";
import { counted } from "../shared/format.js";

/** @import { Api } from "../shared/api.js" */
/** @import { Suggest } from "./picker.js" */
/** @import { Pricing } from "./section.js" */

/** @typedef {{ source: string, id: string, title?: string, group_id?: string, attributes?: object }} Hit */

const MOST_SUGGESTED = 8;
const SAMPLED_OFFERS = 200;

/**
 * @param {Api} api
 * @param {string} name A field, or an attribute.
 * @returns {Suggest}
 */
export function valuesOf(api, name) {
  return async (text) => {
    if (name === "id" || name === "group_id") {
      const query = {
        q: text,
        prefix: true,
        rules: false,
        limit: MOST_SUGGESTED,
        fields: [name, "title"],
      };
      /** @type {{ hits: Hit[] }} */
      const { hits } = await api.get("search", {
        ...query,
        group: name === "id" ? "none" : "product",
      });
      return hits
        .map((hit) => ({ value: hit[name] ?? "", note: hit.title }))
        .filter(({ value }) => value);
    }
    const query = { facet_query: text, facet_limit: MOST_SUGGESTED, group: "none", rules: false };
    /** @type {{ values: { value: string, count: number }[] }} */
    const { values } = await api.get(route`facets/${name}`, query);
    return values.map(({ value, count }) => ({ value, note: counted(count, "offer") }));
  };
}

/**
 * @param {Pricing} pricing
 * @returns {Suggest}
 */
export function channelNames({ channels }) {
  return (text) =>
    [...channels.values()]
      .filter(({ name }) => name.includes(text.toLowerCase()))
      .slice(0, MOST_SUGGESTED)
      .map(({ name, currency }) => ({ value: name, note: currency }));
}

/**
 * Those that a sample of the offers has.
 * @param {Api} api
 */
export async function attributeNames(api) {
  /** @type {{ hits: Hit[] }} */
  const { hits } = await api.get("search", {
    limit: SAMPLED_OFFERS,
    fields: "attributes",
    rules: false,
  });
  return [...new Set(hits.flatMap((hit) => Object.keys(hit.attributes ?? {})))].sort();
}

/**
 * The browser's own list of suggestions for an input. It has to be put on the page.
 * @param {HTMLInputElement} input
 * @param {() => string[] | Promise<string[]>} load Called when the input is first entered.
 */
export function offerNames(input, load) {
  const list = element("datalist", { id: newId() });

  async function offer() {
    const names = await Promise.resolve(load()).catch(() => []);
    list.append(...names.map((name) => element("option", {}, name)));
  }

  input.setAttribute("list", list.id);
  input.addEventListener("focus", offer, { once: true });
  return list;
}

/**
 * For a select: all currencies that the browser knows, and the one that is stored.
 * @param {string} stored
 */
export function currencyOptions(stored) {
  const names = new Intl.DisplayNames("en", { type: "currency" });
  const codes = new Set([...Intl.supportedValuesOf("currency"), stored].filter(Boolean));
  return [...codes].map((value) => ({ value, label: `${value} · ${names.of(value)}` }));
}
