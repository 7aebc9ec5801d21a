/** Tells a product's variants from its sellers, and lets the shopper choose among the variants. */

import { element, spoken } from "../shared/dom.js";
import { go, refined } from "./address.js";
import {
  attributeLabel,
  COLOR_NAMES,
  inNaturalOrder,
  NATURALLY,
  prominence,
  shownAttributes,
  swatch,
} from "./attributes.js";
import { offerName } from "./cards.js";
import { isSoldOut } from "./prices.js";

/** @import { Offer } from "./answers.js" */

const MOST_OPTIONS = 4;

/**
 * @param {Offer} offer
 * @param {string} name
 */
function valueOf(offer, name) {
  return [offer.attributes?.[name] ?? []].flat().join(", ");
}

/**
 * @param {Offer} left
 * @param {Offer} right
 * @param {string[]} options
 */
export function isSameVariant(left, right, options) {
  return options.every((name) => valueOf(left, name) === valueOf(right, name));
}

/**
 * The attributes that tell one seller's offers apart. Sellers who only describe the same thing
 * differently make no option, and neither does a weight that follows from the size.
 * @param {Offer[]} offers
 */
export function optionsOf(offers) {
  /** @type {(names: string[]) => number} */
  const kinds = (names) =>
    new Set(
      offers.map((each) => JSON.stringify([each.source, names.map((name) => valueOf(each, name))])),
    ).size;
  const names = [...new Set(offers.flatMap((offer) => [...shownAttributes(offer).keys()]))];
  names.sort(
    (left, right) => prominence(right) - prominence(left) || kinds([left]) - kinds([right]),
  );

  /** @type {string[]} */
  const options = [];
  for (const name of names) {
    if (options.length < MOST_OPTIONS && kinds([...options, name]) > kinds(options))
      options.push(name);
  }
  return options;
}

/** @param {Offer} offer */
export function showOffer(offer) {
  go(refined({ offer: offerName(offer) }), "refinement", true);
}

/**
 * Of the offers with that value, the one that keeps most of the other choices, and is in stock.
 * @param {Offer[]} candidates Cheapest first, which settles ties.
 * @param {Offer} shown
 * @param {string[]} others
 */
function nearest(candidates, shown, others) {
  /** @type {(offer: Offer) => number} */
  const merit = (offer) =>
    2 * others.filter((name) => isSameVariant(offer, shown, [name])).length -
    Number(isSoldOut(offer));
  return candidates.reduce((best, each) => (merit(each) > merit(best) ? each : best));
}

/**
 * @param {Offer[]} offers
 * @param {Offer} shown
 * @param {string[]} options
 * @param {string} name
 */
function optionPicker(offers, shown, options, name) {
  const others = options.filter((each) => each !== name);
  const values = [...new Set(offers.map((offer) => valueOf(offer, name)))].sort(NATURALLY.compare);
  const buttons = inNaturalOrder(values.map((value) => ({ value }))).map(({ value }) => {
    const isShown = value === valueOf(shown, name);
    const candidates = offers.filter((offer) => valueOf(offer, name) === value);
    const offer = isShown ? shown : nearest(candidates, shown, others);
    const isLacking = isSoldOut(offer) || !isSameVariant(offer, shown, others);
    return element(
      "button",
      {
        type: "button",
        class: isLacking ? "lacking" : null,
        "aria-pressed": isShown,
        "data-focus": `${name}:${value}`,
        onclick: () => showOffer(offer),
      },
      COLOR_NAMES.includes(name) && swatch(value),
      value || "Standard",
      isLacking && spoken(isSoldOut(offer) ? " (out of stock)" : " (with other options)"),
    );
  });
  const legend = element("legend", {}, attributeLabel(name));
  return element(
    "fieldset",
    { class: "option" },
    legend,
    element("div", { class: "row" }, buttons),
  );
}

/**
 * @param {Offer[]} offers
 * @param {Offer} shown
 * @param {string[]} options
 */
export function optionPickers(offers, shown, options) {
  return options.map((name) => optionPicker(offers, shown, options, name));
}
