/** One field's values to tick, with "Show more" and a search among them. */

import { wasAborted } from "../shared/api.js";
import { element, fill, spoken } from "../shared/dom.js";
import { count, labelOf } from "../shared/format.js";
import { messageOf } from "../shared/states.js";
import { afterPause } from "../shared/timing.js";
import { here, refine } from "./address.js";
import { attributeLabel, COLOR_NAMES, inNaturalOrder, swatch } from "./attributes.js";
import { FACET_LIMIT } from "./listing_search.js";
import { availabilityLabel } from "./prices.js";

/** @import { Value } from "./answers.js" */
/** @import { ListingSearch } from "./listing_search.js" */

const FEW = 6;
const SEARCHABLE_FROM = 12;

/** The fields that show all their values. It outlasts a redrawing. */
const unfolded = new Set();

/** @param {string} field */
function attributeOf(field) {
  return field.replace(/^attributes\./, "");
}

/** @param {string} field */
export function fieldLabel(field) {
  return field === "source" ? "Seller" : attributeLabel(attributeOf(field));
}

/**
 * @param {string} field
 * @param {string} value
 */
export function valueLabel(field, value) {
  if (field === "availability") return availabilityLabel(value);
  return field === "source" ? labelOf(value) : value;
}

/**
 * Filters ignore case, and a facet's spelling may change with the catalog.
 * @param {string} left
 * @param {string} right
 */
function isSame(left, right) {
  return left.toLowerCase() === right.toLowerCase();
}

/**
 * The change of address that takes a value away.
 * @param {string} field
 * @param {string} value
 */
export function without(field, value) {
  const values = here().getAll(field);
  return { [field]: values.filter((each) => !isSame(each, value)) };
}

/**
 * @param {string} field
 * @param {Value} item
 * @param {boolean} checked
 */
function checkbox(field, { value, count: products }, checked) {
  const box = element("input", { type: "checkbox", checked, "data-focus": `${field}:${value}` });
  box.addEventListener("change", () =>
    refine(box.checked ? { [field]: [...here().getAll(field), value] } : without(field, value)),
  );
  return element(
    "label",
    { class: "choice" },
    box,
    COLOR_NAMES.includes(attributeOf(field)) && swatch(value),
    element("span", { class: "value" }, valueLabel(field, value)),
    element("span", { class: "tally" }, products !== undefined && count(products)),
  );
}

/**
 * @param {ListingSearch} search
 * @param {string} field
 * @param {(values: Value[] | null) => void} show Null stands for the facet's own.
 * @param {(error: unknown) => void} fail
 */
function valueFinder(search, field, show, fail) {
  const label = `Search ${fieldLabel(field).toLowerCase()}`;
  const input = element("input", { type: "search", placeholder: label, "aria-label": label });

  async function find() {
    const typed = input.value.trim();
    const values = typed ? await search.findValues(field, typed) : null;
    if (typed === input.value.trim()) show(values);
  }

  input.oninput = afterPause(() => find().catch((error) => wasAborted(error) || fail(error)));
  return input;
}

/**
 * @param {ListingSearch} search
 * @param {string} field
 * @param {Value[]} counted
 */
export function facet(search, field, counted) {
  const chosen = search.chosen.get(field) ?? [];
  const isChosen = (/** @type {Value} */ item) => chosen.some((each) => isSame(each, item.value));
  const unlisted = chosen.filter((each) => !counted.some(({ value }) => isSame(each, value)));
  const isWhole = counted.length < FACET_LIMIT;
  const values = [
    ...unlisted.map((value) => ({ value })),
    ...(isWhole ? inNaturalOrder(counted) : counted),
  ];
  const list = element("div", { class: "facet-values" });
  const say = (/** @type {string} */ text) => fill(list, element("p", { class: "soft" }, text));
  const boxes = (/** @type {Value[]} */ items) =>
    items.map((item) => checkbox(field, item, isChosen(item)));

  function toggle() {
    if (!unfolded.delete(field)) unfolded.add(field);
    show(null);
  }

  /** @param {Value[] | null} found */
  function show(found) {
    if (found) return found.length > 0 ? fill(list, boxes(found)) : say("Nothing matches.");
    if (values.length <= FEW + 1) return fill(list, boxes(values));

    const isOpen = unfolded.has(field);
    const more = element(
      "button",
      { type: "button", class: "link", onclick: toggle, "data-focus": `more:${field}` },
      isOpen ? "Show fewer" : "Show more",
      spoken(`: ${fieldLabel(field)}`),
    );
    fill(
      list,
      boxes(values.filter((item, place) => isOpen || place < FEW || isChosen(item))),
      more,
    );
  }

  show(null);
  const isSearchable = values.length >= SEARCHABLE_FROM;
  return [isSearchable && valueFinder(search, field, show, (error) => say(messageOf(error))), list];
}
