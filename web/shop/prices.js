/** An offer's price, discount and availability. Amounts stay the API's strings. */

import { element, spoken } from "../shared/dom.js";
import { labelOf, money } from "../shared/format.js";

/** @import { Offer } from "./answers.js" */
/** @import { Shop } from "./shop.js" */

export const PRICE_FIELDS = ["price", "regular_price", "discount_percent", "currency"];

const AVAILABILITIES = new Map([
  ["preorder", "Pre-order"],
  ["backorder", "On back order"],
]);

/** @param {Offer} offer */
function isReduced({ price, regular_price: regular }) {
  return Boolean(price && regular && price !== regular);
}

/** @param {Offer} offer */
export function priceTag(offer) {
  if (!offer.price) return element("p", { class: "price unknown" }, "Price on request");
  return element(
    "p",
    { class: isReduced(offer) ? "price reduced" : "price" },
    element("strong", {}, money(offer.price, offer.currency)),
    isReduced(offer) && [
      spoken(" instead of "),
      element("s", {}, money(offer.regular_price, offer.currency)),
    ],
  );
}

/**
 * In whole percent, and never more than is saved.
 * @param {Offer} offer
 */
export function discountBadge(offer) {
  const [whole = "0"] = String(offer.discount_percent ?? "0").split(".");
  if (!isReduced(offer)) return null;
  return element("span", { class: "discount" }, whole === "0" ? "Sale" : `${whole}% off`);
}

/** @param {string} availability */
export function availabilityLabel(availability) {
  return AVAILABILITIES.get(availability) ?? labelOf(availability);
}

/** @param {Offer} offer */
export function isSoldOut(offer) {
  return offer.availability === "out_of_stock";
}

/** @param {Offer} offer */
export function availabilityTag({ availability }) {
  if (!availability) return null;
  const settings = { class: "availability", "data-state": availability };
  return element("span", settings, availabilityLabel(availability));
}

/** @param {Shop} shop */
export function taxNote({ channel }) {
  if (channel.tax_included === null) return null;
  return channel.tax_included ? "Prices include tax." : "Prices do not include tax.";
}
