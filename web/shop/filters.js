/** The panel of filters, and the chips that take them off again. */

import { element, spoken } from "../shared/dom.js";
import { money } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { refine, refined } from "./address.js";
import { categoryName, categoryTree } from "./categories.js";
import { facet, fieldLabel, valueLabel, without } from "./facet.js";
import { AMOUNT } from "./listing_search.js";

/** @import { Content } from "../shared/dom.js" */
/** @import { Changes } from "./address.js" */
/** @import { PriceRange } from "./answers.js" */
/** @import { Found, ListingSearch } from "./listing_search.js" */

/**
 * @param {string} title
 * @param {Content[]} content
 */
function group(title, ...content) {
  return element("fieldset", { class: "filter" }, element("legend", {}, title), content);
}

/**
 * Some write 19,99. But 1,000 may be a thousand, so that is left to be refused.
 * @param {HTMLInputElement} input
 */
function amountIn(input) {
  return input.value.trim().replace(/^(\d+),(\d{1,2})$/, "$1.$2");
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string | null | undefined} bound
 */
function amountInput(label, value, bound) {
  const input = element("input", {
    value,
    inputmode: "decimal",
    placeholder: bound?.replace(/\.0+$/, ""),
    "aria-label": label,
    "data-focus": label,
  });
  input.addEventListener("input", () => {
    const isGood = amountIn(input) === "" || AMOUNT.test(amountIn(input));
    input.setCustomValidity(isGood ? "" : "Write an amount such as 20 or 19.99.");
  });
  return input;
}

/**
 * @param {ListingSearch} search
 * @param {PriceRange | undefined} range
 */
function priceForm(search, range) {
  const least = amountInput("Lowest price", search.min, range?.min);
  const most = amountInput("Highest price", search.max, range?.max);

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const [min, max] = [amountIn(least), amountIn(most)];
    const isBackwards = min && max && Number(min) > Number(max);
    refine(isBackwards ? { min: max, max: min } : { min, max });
  }

  const apply = { "aria-label": "Apply the price range", "data-focus": "price" };
  const button = element("button", apply, icon("right"));
  return element("form", { class: "price-range", onsubmit }, least, "–", most, button);
}

/** @param {ListingSearch} search */
function saleChoice(search) {
  const box = element("input", { type: "checkbox", checked: search.onSale, "data-focus": "sale" });
  box.addEventListener("change", () => refine({ sale: box.checked ? "1" : null }));
  return element("label", { class: "choice" }, box, "On sale");
}

/**
 * @param {ListingSearch} search
 * @param {Found} found
 */
export function filterPanel(search, { results, facets, branches }) {
  const { currency } = search.shop.channel;
  const hasCategories = search.category !== "" || branches.length > 0;
  return [
    hasCategories && group("Category", categoryTree(search.category, branches)),
    group(
      currency ? `Price (${currency})` : "Price",
      priceForm(search, results.facets?.price),
      saleChoice(search),
    ),
    facets.map(({ field, values }) => group(fieldLabel(field), facet(search, field, values))),
  ];
}

/** @param {ListingSearch} search */
function priceLabel({ min, max, shop }) {
  const [from, to] = [min, max].map((amount) => amount && money(amount, shop.channel.currency));
  if (from && to) return `${from} to ${to}`;
  return from ? `From ${from}` : `Up to ${to}`;
}

/**
 * A category that is being browsed is the page's subject, and so no filter.
 * @param {ListingSearch} search
 */
export function activeFilters(search) {
  /** @type {{ label: string, removal: Changes }[]} */
  const active = [];
  if (search.category && (search.words || search.slug)) {
    active.push({ label: categoryName(search.category), removal: { category: null } });
  }
  for (const [field, values] of search.chosen) {
    const start = field.startsWith("attributes.") ? `${fieldLabel(field)}: ` : "";
    for (const value of values) {
      active.push({ label: start + valueLabel(field, value), removal: without(field, value) });
    }
  }
  if (search.min || search.max) {
    active.push({ label: priceLabel(search), removal: { min: null, max: null } });
  }
  if (search.onSale) active.push({ label: "On sale", removal: { sale: null } });
  return active;
}

/** @param {ListingSearch} search */
export function unfiltered(search) {
  const names = activeFilters(search).flatMap(({ removal }) => Object.keys(removal));
  return refined(Object.fromEntries(names.map((name) => [name, null])));
}

/** @param {ListingSearch} search */
export function chips(search) {
  const links = activeFilters(search).map(({ label, removal }) =>
    element(
      "a",
      { class: "chip", href: refined(removal), "data-focus": `chip:${label}` },
      spoken("Remove "),
      element("span", {}, label),
      icon("close"),
    ),
  );
  if (links.length === 0) return null;
  const clear = element("a", { href: unfiltered(search), "data-focus": "clear" }, "Clear all");
  return element("div", { class: "row chips" }, links, links.length > 1 && clear);
}
