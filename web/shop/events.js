/** Tells the catalog what shoppers do. Nothing waits for that, and a failure is never shown. */

import { recall, remember } from "./session.js";

/** @import { Api } from "../shared/api.js" */
/** @import { Hit, Offer } from "./answers.js" */

/** @typedef {Record<string, string | number | null | undefined>} ShopEvent */
/** @typedef {{ id: string, query: string, results: number, isSent: boolean }} Search */

const MOST_IN_BATCH = 100;
const BATCH_MILLISECONDS = 300;
/** What is on the screen for less was only passed on the way, by typing or by scrolling. */
const GLANCE_MILLISECONDS = 1500;

/** crypto.randomUUID is missing where a page is served without TLS. */
function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function visitor() {
  if (!recall("visitor")) remember("visitor", randomId());
  return recall("visitor");
}

export class Events {
  /** @type {ShopEvent[]} */
  #waiting = [];
  /** @type {Search | undefined} */
  #search;
  /** The offers that were seen since the last search. */
  #seen = new Set();
  /** @type {Map<string, string | undefined>} The search that led to each product. */
  #searchIds = new Map();

  /**
   * @param {Api} api
   * @param {string} channel
   */
  constructor(api, channel) {
    this.api = api;
    this.channel = channel;
    addEventListener("pagehide", () => this.#send());
  }

  #send() {
    while (this.#waiting.length > 0) {
      fetch(this.api.address("events"), {
        method: "POST",
        headers: this.api.key ? { Authorization: `Bearer ${this.api.key}` } : {},
        body: JSON.stringify({ events: this.#waiting.splice(0, MOST_IN_BATCH) }),
        keepalive: true,
      })
        // Until its answer is read, a request stays open.
        .then((reply) => reply.text())
        .catch(() => {});
    }
  }

  /** @param {ShopEvent} event */
  #add(event) {
    if (this.#waiting.length === 0) setTimeout(() => this.#send(), BATCH_MILLISECONDS);
    this.#waiting.push({ id: randomId(), visitor: visitor(), channel: this.channel, ...event });
  }

  /** @param {Search | undefined} search */
  #settle(search) {
    if (!search || search.isSent) return;
    search.isSent = true;
    this.#add({ id: search.id, type: "search", query: search.query, results: search.results });
  }

  /**
   * The same words with other filters, or on another page, are still the same search.
   * @param {string} query Empty for products that are shown without one.
   * @param {number} results
   * @param {boolean} isUnfinished
   */
  searched(query, results = 0, isUnfinished = false) {
    if (query !== (this.#search?.query ?? "")) {
      this.#search = query ? { id: randomId(), query, results, isSent: false } : undefined;
      this.#seen.clear();
    }
    const search = this.#search;
    if (search) search.results = results;
    if (!isUnfinished) this.#settle(search);
    else setTimeout(() => search === this.#search && this.#settle(search), GLANCE_MILLISECONDS);
    return search;
  }

  /**
   * @param {Offer} offer
   * @param {ShopEvent} [details]
   */
  viewed({ source, id }, details) {
    if (this.#seen.has(`${source}/${id}`)) return;
    this.#seen.add(`${source}/${id}`);
    this.#add({ type: "view", source, offer: id, ...details });
  }

  /**
   * Counts a view once the card has been in sight for a moment, and each click on it.
   * @param {HTMLElement} card
   * @param {Hit} hit
   * @param {number} position
   * @param {Search} [search]
   */
  watch(card, hit, position, search) {
    const details = { position, search_id: search?.id };
    let timer = 0;
    const sight = new IntersectionObserver((changes) => {
      clearTimeout(timer);
      if (!changes.at(-1)?.isIntersecting) return;
      timer = setTimeout(() => card.isConnected && this.viewed(hit, details), GLANCE_MILLISECONDS);
    });
    sight.observe(card);

    const onClick = (/** @type {MouseEvent} */ event) => {
      const isRightButton = event.button === 2;
      if (isRightButton) return;
      this.#settle(search);
      this.#searchIds.set(hit.product, search?.id);
      this.viewed(hit, details);
      this.#add({ type: "click", source: hit.source, offer: hit.id, ...details });
    };
    card.addEventListener("click", onClick);
    card.addEventListener("auxclick", onClick);
  }

  /**
   * @param {"click_out" | "purchase"} type
   * @param {string} product
   * @param {Offer} offer
   */
  chose(type, product, { source, id, price, currency }) {
    const paid = type === "purchase" && { quantity: 1, amount: price, currency };
    this.#add({ type, source, offer: id, search_id: this.#searchIds.get(product), ...paid });
  }
}
