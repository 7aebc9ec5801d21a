/** Pins and hides for one search. They are kept in a rule of its own, which is made as needed. */

import { toast } from "../console/actions.js";
import { lookUp, nameOf, titleOf } from "../console/catalog.js";
import { changeStored, listed, readTagged, slugOf } from "../console/editing.js";
import { quoted, route } from "../shared/api.js";
import {
  doesSomething,
  firstFree,
  pinsOf,
  readRules,
  rulePath,
  soleSearchOf,
} from "./rule_shape.js";

/** @import { Api } from "../shared/api.js" */
/** @import { Hit, Results } from "../console/catalog.js" */
/** @import { Pin, Rule } from "./rule_shape.js" */

/** @typedef {{ rule: Rule, name: string, position: number, offer?: Hit }} Pinned */
/** @typedef {{ rule: Rule, names: string[], offer?: Hit }} Hidden A product, or a condition. */
/**
 * @typedef {object} Curation
 * @property {string} words
 * @property {Rule} [own] The rule that is for this search alone.
 * @property {Pinned[]} pins
 * @property {Hidden[]} hidden
 */

const MOST_GROUPED = 200;

/**
 * The product of each offer that the channel sells, which only a search tells.
 * @param {Api} api
 * @param {Hit[]} offers
 * @param {string} channel
 * @returns {Promise<Map<string, string | undefined>>}
 */
async function productsOf(api, offers, channel) {
  if (offers.length < 2) return new Map();
  const terms = offers
    .slice(0, MOST_GROUPED)
    .map(({ source, id }) => `(source = ${quoted(source)} AND id = ${quoted(id)})`);
  /** @type {Results} */
  const { hits } = await api.post("search", {
    filter: terms.join(" OR "),
    channel: channel || undefined,
    rules: false,
    group: "none",
    limit: MOST_GROUPED,
  });
  return new Map(hits.map((hit) => [nameOf(hit), hit.product]));
}

/**
 * @param {Rule} rule
 * @param {Map<string, Hit>} offers
 * @param {Map<string, string | undefined>} products
 */
function hiddenProducts(rule, offers, products) {
  /** @type {Map<string, Hidden>} */
  const groups = new Map();
  for (const name of listed(rule.hide)) {
    const key = products.get(name) ?? name;
    if (!groups.has(key)) groups.set(key, { rule, names: [], offer: offers.get(name) });
    groups.get(key)?.names.push(name);
  }
  return [...groups.values()];
}

/**
 * @template Item
 * @param {Item[]} items
 */
function unlessEmpty(items) {
  return items.length > 0 ? items : undefined;
}

/**
 * The others close up, as far as they stood right behind it.
 * @param {Pin[]} pins In order.
 * @param {string[]} names
 */
function pinsWithout(pins, names) {
  let gap = 0;
  let last = 0;
  return pins.flatMap(({ offer, position }) => {
    if (position !== last + 1) gap = 0;
    last = position;
    if (!names.includes(offer)) return [{ offer, position: position - gap }];
    gap += 1;
    return [];
  });
}

export class Curator {
  /** @type {Map<string, Rule>} */
  #rules = new Map();

  /**
   * @param {Api} api
   * @param {() => Promise<void>} searchAgain
   */
  constructor(api, searchAgain) {
    this.api = api;
    this.searchAgain = searchAgain;
  }

  /** The rules are read again when they are next needed. */
  forget() {
    this.#rules.clear();
  }

  /**
   * What the rules that fired pin and hide.
   * @param {{ q: string, channel: string }} asked
   * @param {Results} results
   * @returns {Promise<Curation>}
   */
  async read({ q, channel }, { rules: ids = [] }) {
    if (ids.some((id) => !this.#rules.has(id))) {
      this.#rules = new Map((await readRules(this.api)).rules.map((rule) => [rule.id, rule]));
    }
    const fired = ids.flatMap((id) => this.#rules.get(id) ?? []);
    const names = fired.flatMap((rule) => [
      ...pinsOf(rule).map((pin) => pin.offer),
      ...listed(rule.hide),
    ]);
    const offers = await lookUp(this.api, names);
    const hidden = fired
      .flatMap((rule) => listed(rule.hide))
      .flatMap((name) => offers.get(name) ?? []);
    const products = await productsOf(this.api, hidden, channel);
    const own = fired.find((rule) => soleSearchOf(rule) !== null);
    const pins = fired.flatMap((rule) =>
      pinsOf(rule).map(({ offer: name, position }) => ({
        rule,
        name,
        position,
        offer: offers.get(name),
      })),
    );
    return {
      words: (own && soleSearchOf(own)) ?? (q.trim() === "*" ? "" : q.trim()),
      own,
      pins: pins.sort((left, right) => left.position - right.position),
      hidden: fired.flatMap((rule) => hiddenProducts(rule, offers, products)),
    };
  }

  /**
   * A rule that is left with nothing to do is deleted.
   * @param {string} id
   * @param {(rule: Rule) => Partial<Rule>} change
   * @param {Rule} [blank] What to start from if there is no such rule.
   */
  async #change(id, change, blank) {
    await changeStored(this.api, rulePath(id), (/** @type {Rule | null} */ stored) => {
      const rule = stored ?? blank;
      const changed = rule && { ...rule, ...change(rule) };
      return changed && doesSomething(changed) ? changed : null;
    });
    this.forget();
    await this.searchAgain();
  }

  /** @param {string} words */
  async #idFor(words) {
    const stem = words === "" ? "empty-search" : `search-${slugOf(words) || "words"}`;
    const { rules } = await readRules(this.api);
    const others = new Set(
      rules.filter((rule) => soleSearchOf(rule) !== words).map((rule) => rule.id),
    );
    let id = stem;
    for (let number = 2; others.has(id); number++) id = `${stem}-${number}`;
    return id;
  }

  /**
   * @param {Curation} curation
   * @param {(rule: Rule) => Partial<Rule>} change
   */
  async #changeOwn({ own, words }, change) {
    const id = own?.id ?? (await this.#idFor(words));
    await this.#change(id, change, { id, query: words });
  }

  /**
   * At the first position that is free.
   * @param {Curation} curation
   * @param {Hit} hit
   */
  async pin(curation, hit) {
    await this.#changeOwn(curation, (rule) => {
      const others = pinsOf(rule).filter((pin) => pin.offer !== nameOf(hit));
      const position = firstFree(new Set([...others, ...curation.pins].map((pin) => pin.position)));
      return { pin: [...others, { offer: nameOf(hit), position }] };
    });
    toast(`“${titleOf(hit)}” is pinned.`);
  }

  /**
   * It changes places with the pin that is there.
   * @param {Pinned} moved
   * @param {number} position
   */
  move({ rule: { id }, name }, position) {
    return this.#change(id, (rule) => {
      const pins = pinsOf(rule);
      const own = pins.find((pin) => pin.offer === name);
      const other = pins.find((pin) => pin.position === position);
      if (own && other) other.position = own.position;
      if (own) own.position = position;
      return { pin: unlessEmpty(pins) };
    });
  }

  /** @param {Pinned} pinned */
  unpin({ rule: { id }, name }) {
    return this.#change(id, (rule) => ({ pin: unlessEmpty(pinsWithout(pinsOf(rule), [name])) }));
  }

  /**
   * All of the product's offers go, or else the next one would stand in for it.
   * @param {Curation} curation
   * @param {Hit} hit
   * @param {string} channel
   */
  async hide(curation, hit, channel) {
    const path = route`products/${hit.product ?? ""}`;
    const product =
      hit.offers && hit.product
        ? await readTagged(this.api, path, { channel, limit: 1000, fields: "id" })
        : null;
    const names = [hit, ...(product?.value.offers ?? [])].map(nameOf);
    await this.#changeOwn(curation, (rule) => ({
      hide: [...new Set([...listed(rule.hide), ...names])],
      pin: unlessEmpty(pinsWithout(pinsOf(rule), names)),
    }));
    toast(`“${titleOf(hit)}” is hidden from this search.`);
  }

  /** @param {Hidden} hidden */
  showAgain({ rule: { id }, names }) {
    return this.#change(id, (rule) => ({
      hide: unlessEmpty(listed(rule.hide).filter((name) => !names.includes(name))),
    }));
  }
}
