/** The ways to buy: an order that is only counted, a seller's own site, and sellers by price. */

import { element, fill, isSafeAddress, spoken } from "../shared/dom.js";
import { labelOf } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { notice } from "../shared/states.js";
import { offerName } from "./cards.js";
import { availabilityTag, isSoldOut, priceTag } from "./prices.js";
import { showOffer } from "./variants.js";

/** @import { Offer } from "./answers.js" */

/** @typedef {(type: "click_out" | "purchase", offer: Offer) => void} Report */

/**
 * A link without a host would lead into this server, and not to the seller.
 * @param {Offer} offer
 * @param {Report} report
 */
function sellerLink(offer, report) {
  if (!offer.link || !/^https?:\/\//i.test(offer.link) || !isSafeAddress(offer.link)) return null;
  return element(
    "a",
    {
      class: "button",
      href: offer.link,
      target: "_blank",
      rel: "noopener nofollow",
      onclick: () => report("click_out", offer),
    },
    "Visit the seller",
    spoken(` ${labelOf(offer.source)}, in a new tab`),
    icon("external"),
  );
}

/**
 * @param {Offer} offer
 * @param {() => void} place
 */
function askToOrder(offer, place) {
  const dialog = element("dialog", { class: "order", "aria-labelledby": "order-title" });
  const close = () => dialog.close();

  function onPlace() {
    close();
    place();
  }

  dialog.append(
    element(
      "div",
      { class: "stack" },
      element("h2", { id: "order-title" }, "Place a test order"),
      element(
        "div",
        { class: "order-line" },
        element("p", {}, offer.title || offer.id),
        priceTag(offer),
      ),
      element(
        "p",
        { class: "soft" },
        "Nothing is charged or delivered. The order only counts as a purchase in the shop’s reports.",
      ),
      element(
        "div",
        { class: "row" },
        element("button", { onclick: close }, "Cancel"),
        element("button", { class: "primary", onclick: onPlace }, "Place the order"),
      ),
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {Offer} offer
 * @param {Report} report
 */
export function buyButtons(offer, report) {
  const outcome = element("div", { class: "outcome", role: "status" });

  function place() {
    report("purchase", offer);
    fill(outcome, notice("good", "Thank you for your test order."));
  }

  const settings = {
    class: "primary",
    disabled: !offer.price || isSoldOut(offer),
    onclick: () => askToOrder(offer, place),
  };
  const buy = element("button", settings, icon("bag"), "Buy now");
  return element(
    "div",
    {},
    element("div", { class: "row buy" }, buy, sellerLink(offer, report)),
    outcome,
  );
}

/**
 * @param {Offer[]} offers Of one variant, cheapest first.
 * @param {Offer} shown
 */
export function sellerChoice(offers, shown) {
  if (offers.length < 2) return null;
  const sellers = new Set(offers.map(({ source }) => source));
  const hasSpread = offers.some(({ price }) => price && price !== offers[0].price);
  const rows = offers.map((offer) =>
    element(
      "label",
      { class: "seller" },
      element("input", {
        type: "radio",
        name: "seller",
        checked: offerName(offer) === offerName(shown),
        "data-focus": `seller:${offerName(offer)}`,
        onchange: () => showOffer(offer),
      }),
      element(
        "div",
        {},
        element(
          "div",
          { class: "row" },
          sellers.size > 1 && element("strong", {}, labelOf(offer.source)),
          sellers.size < offers.length && element("span", {}, offer.title || offer.id),
          hasSpread &&
            offer.price === offers[0].price &&
            element("span", { class: "badge good" }, "Lowest price"),
        ),
        availabilityTag(offer),
      ),
      priceTag(offer),
    ),
  );
  const title = `Compare ${offers.length} ${sellers.size === offers.length ? "sellers" : "offers"}`;
  return element(
    "fieldset",
    { class: "option" },
    element("legend", {}, title),
    element("div", { class: "sellers" }, rows),
  );
}
