/** Products as cards, in a grid or on a shelf. */

import { element, spoken } from "../shared/dom.js";
import { count, money } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { picture } from "../shared/picture.js";
import { linkTo } from "./address.js";
import { COLOR_NAMES, swatch } from "./attributes.js";
import { availabilityTag, discountBadge, PRICE_FIELDS, priceTag } from "./prices.js";

/** @import { Hit, Offer } from "./answers.js" */
/** @import { Search } from "./events.js" */
/** @import { Shop } from "./shop.js" */

/** What a search asks for to fill cards. */
export const FOR_CARDS = {
  fields: ["title", "brand", "images", "availability", ...PRICE_FIELDS],
  variants: COLOR_NAMES,
};
export const SHELF_LENGTH = 5;

const MOST_SWATCHES = 5;
const WAITING_CARDS = 10;

/** @param {Offer} offer */
export function offerName({ source, id }) {
  return `${source}/${id}`;
}

/** @param {Hit} hit */
function colors(hit) {
  const names = COLOR_NAMES.flatMap((name) => hit.variants?.[name] ?? []).map(({ value }) => value);
  if (names.length < 2) return null;
  const dots = names.flatMap((name) => swatch(name) ?? []).slice(0, MOST_SWATCHES);
  return element("p", { class: "card-note" }, dots, `${count(names.length)} colours`);
}

/** @param {Hit} hit */
function otherOffers({ offers, price, price_range: range, currency }) {
  if (!range || range.min === range.max) return null;
  const text =
    range.min === price
      ? `Lowest of ${count(offers)} offers`
      : `${count(offers)} offers from ${money(range.min, currency)}`;
  return element("p", { class: "card-note" }, text);
}

/** @param {Hit} hit */
function card(hit) {
  const href = linkTo({ product: hit.product, offer: offerName(hit) });
  return element(
    "li",
    { class: "product-card" },
    picture(hit.images?.[0]),
    discountBadge(hit),
    hit.brand && element("p", { class: "card-brand" }, hit.brand),
    element("a", { class: "card-title", href }, element("span", {}, hit.title || hit.id)),
    priceTag(hit),
    otherOffers(hit),
    colors(hit),
    hit.availability !== "in_stock" && availabilityTag(hit),
  );
}

/**
 * @param {Shop} shop
 * @param {Hit[]} hits
 * @param {{ offset?: number, search?: Search }} origin
 */
export function productGrid(shop, hits, { offset = 0, search } = {}) {
  const cards = hits.map((hit, place) => {
    const made = card(hit);
    shop.events.watch(made, hit, offset + place + 1, search);
    return made;
  });
  return element("ul", { class: "product-grid" }, cards);
}

/**
 * @param {string} title
 * @param {string} [href] Where there is more.
 */
export function sectionHeading(title, href) {
  return element(
    "div",
    { class: "section-heading" },
    element("h2", {}, title),
    href && element("a", { href }, "See all", spoken(`: ${title}`), icon("right")),
  );
}

/**
 * @param {Shop} shop
 * @param {string} title
 * @param {Hit[]} hits
 * @param {string} [href]
 */
export function shelf(shop, title, hits, href) {
  if (hits.length === 0) return null;
  return element(
    "section",
    { class: "shelf" },
    sectionHeading(title, href),
    productGrid(shop, hits),
  );
}

export function waitingGrid() {
  const cards = Array.from({ length: WAITING_CARDS }, () => element("div", { class: "skeleton" }));
  return element(
    "div",
    { class: "product-grid waiting", role: "status" },
    element("h1", { class: "spoken" }, "Loading"),
    cards,
  );
}
