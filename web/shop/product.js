/** A product's page, which shows one of its offers and leads to the others. */

import { quoted, route, unlessMissing } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { count, counted, labelOf } from "../shared/format.js";
import { picture } from "../shared/picture.js";
import { here, linkTo } from "./address.js";
import { attributeLabel, shownAttributes } from "./attributes.js";
import { buyButtons, sellerChoice } from "./buying.js";
import { FOR_CARDS, SHELF_LENGTH, offerName, shelf } from "./cards.js";
import { breadcrumbs, lineage } from "./categories.js";
import { missingView } from "./obstacles.js";
import {
  PRICE_FIELDS,
  availabilityTag,
  discountBadge,
  isSoldOut,
  priceTag,
  taxNote,
} from "./prices.js";
import { isSameVariant, optionPickers, optionsOf } from "./variants.js";

/** @import { Content } from "../shared/dom.js" */
/** @import { Hit, Offer, Results } from "./answers.js" */
/** @import { Shop, View } from "./shop.js" */

const MOST_OFFERS = 1000;
const MOST_IMAGES = 12;
const LISTED_FIELDS = ["title", "availability", "attributes", ...PRICE_FIELDS];
const SHOWN_FIELDS = [
  ...LISTED_FIELDS,
  ..."description brand categories images link gtin mpn stock_by_location related".split(" "),
];

/** @param {Offer} offer */
function gallery({ images = [], title = "" }) {
  const stage = element("div", {}, picture(images[0], title));
  const thumbnails = images.slice(0, MOST_IMAGES).map((image, place) => {
    function onclick() {
      fill(stage, picture(image, title));
      thumbnails.forEach((each, at) => (each.ariaPressed = String(at === place)));
    }
    const settings = { "aria-label": `Picture ${place + 1}`, "aria-pressed": place === 0, onclick };
    return element("button", settings, picture(image));
  });
  const row = images.length > 1 && element("div", { class: "row thumbnails" }, thumbnails);
  return element("div", { class: "stack gallery" }, stage, row);
}

/** @param {(readonly [string, Content])[]} rows */
function facts(rows) {
  const pairs = rows.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", { class: "product-facts" }, pairs);
}

/** @param {Offer} offer */
function storeStock(offer) {
  const stores = Object.entries(offer.stock_by_location ?? {}).filter(([, stock]) => stock > 0);
  if (stores.length === 0) return null;
  return element(
    "details",
    { class: "stores" },
    element("summary", {}, `Available in ${counted(stores.length, "store")}`),
    facts(stores.map(([name, stock]) => [labelOf(name), `${count(stock)} in stock`])),
  );
}

/** @param {Offer} offer */
function details(offer) {
  /** @type {[string, string | undefined][]} */
  const rows = [["Brand", offer.brand]];
  for (const [name, values] of shownAttributes(offer)) {
    rows.push([attributeLabel(name), values.join(", ")]);
  }
  rows.push(["Part number", offer.mpn], ["GTIN", offer.gtin], ["Item number", offer.id]);

  /** @type {(title: string, content: Content) => HTMLElement} */
  const section = (title, content) =>
    element("section", { class: "stack" }, element("h2", {}, title), content);
  return element(
    "div",
    { class: "product-columns" },
    offer.description &&
      section("About this product", element("p", { class: "description" }, offer.description)),
    section("Details", facts(rows.filter(([, value]) => value))),
  );
}

/**
 * @param {Shop} shop
 * @param {string} product
 * @param {Offer[]} offers
 * @param {Offer} shown
 */
function summary(shop, product, offers, shown) {
  const options = optionsOf(offers);
  const rivals = offers.filter((offer) => isSameVariant(offer, shown, options));
  const { brand } = shown;
  return element(
    "div",
    { class: "product-summary" },
    element(
      "div",
      {},
      brand && element("a", { class: "product-brand", href: linkTo({ brand }) }, brand),
      element("h1", {}, shown.title || shown.id),
    ),
    element(
      "div",
      {},
      element("div", { class: "row asking" }, priceTag(shown), discountBadge(shown)),
      element(
        "p",
        { class: "row soft small" },
        availabilityTag(shown),
        shown.price && taxNote(shop),
      ),
    ),
    optionPickers(offers, shown, options),
    sellerChoice(rivals, shown),
    buyButtons(shown, (type, offer) => shop.events.chose(type, product, offer)),
    storeStock(shown),
  );
}

/**
 * The offers that the feed names as related, and then others of its category. A search gives each its
 * product, and leaves out what rules hide.
 * @param {Shop} shop
 * @param {string} product
 * @param {Offer} shown
 * @param {AbortSignal} signal
 */
async function relatedShelf(shop, product, shown, signal) {
  /** @type {(filter: string | undefined) => Promise<Hit[]>} */
  const find = async (filter) => {
    if (!filter) return [];
    const query = { ...FOR_CARDS, filter, limit: SHELF_LENGTH + 1 };
    /** @type {Pick<Results, "hits">} The product is worth showing without them. */
    const { hits } = await shop.read("search", query, signal).catch(() => ({ hits: [] }));
    return hits.filter((hit) => hit.product !== product);
  };
  const named = (shown.related ?? [])
    .slice(0, SHELF_LENGTH)
    .map(({ source, id }) => `(source = ${quoted(source)} AND id = ${quoted(id)})`);
  const [category = ""] = shown.categories ?? [];
  const [related, similar] = await Promise.all([
    find(named.join(" OR ")),
    find(category && `category = ${quoted(category)}`),
  ]);
  const others = similar.filter((hit) => !related.some((each) => each.product === hit.product));
  return shelf(shop, "Related products", [...related, ...others].slice(0, SHELF_LENGTH));
}

/**
 * @param {Shop} shop
 * @param {Offer} offer
 * @param {AbortSignal} signal
 * @returns {Promise<Offer | undefined>}
 */
async function inFull({ api, channel }, offer, signal) {
  // Not every id can be part of a path, or of a list with commas.
  const asked = { ids: [offerName(offer)], fields: SHOWN_FIELDS, expand: "related" };
  return (await api.post("offers/lookup", { ...asked, channel: channel.name }, signal)).offers[0];
}

/**
 * @param {Shop} shop
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function productView(shop, signal) {
  const product = here().get("product") ?? "";
  const query = { fields: LISTED_FIELDS, limit: MOST_OFFERS };
  const answer = await shop.read(route`products/${product}`, query, signal).catch(unlessMissing);
  /** @type {Offer[]} */
  const offers = answer?.offers ?? [];
  const chosen =
    offers.find((offer) => offerName(offer) === here().get("offer")) ??
    offers.find((offer) => !isSoldOut(offer)) ??
    offers.at(0);
  const shown = chosen && (await inFull(shop, chosen, signal));
  if (!shown) {
    return missingView("This product is not on sale", "It is gone, or is not sold in this region.");
  }

  shop.events.viewed(shown);
  return {
    title: shown.title || shown.id,
    description: shown.description,
    content: [
      breadcrumbs(lineage(shown.categories?.[0] ?? "")),
      element(
        "div",
        { class: "product-columns" },
        gallery(shown),
        summary(shop, product, offers, shown),
      ),
      details(shown),
      await relatedShelf(shop, product, shown, signal),
    ],
  };
}
