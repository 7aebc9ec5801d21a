/** Paths of categories, as breadcrumbs and as a tree. */

import { element } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { linkTo, refined } from "./address.js";

/** @import { Value } from "./answers.js" */

const STEP = " > ";

/** @param {string} path */
export function categoryName(path) {
  return path.split(STEP).at(-1) ?? path;
}

/**
 * From the root down to the category itself.
 * @param {string} path
 */
export function lineage(path) {
  const names = path ? path.split(STEP) : [];
  return names.map((_, depth) => names.slice(0, depth + 1).join(STEP));
}

/**
 * @param {string} path
 * @param {string} other
 */
export function isWithin(path, other) {
  return lineage(path.toLowerCase()).includes(other.toLowerCase());
}

/**
 * @param {string[]} paths
 * @param {string} [current] The page's own name.
 */
export function breadcrumbs(paths, current) {
  const steps = [
    element("a", { href: linkTo() }, "Shop"),
    ...paths.map((path) => element("a", { href: linkTo({ category: path }) }, categoryName(path))),
    ...(current ? [element("span", { "aria-current": "page" }, current)] : []),
  ];
  const items = steps.map((step, place) => element("li", {}, place > 0 && icon("right"), step));
  return element(
    "nav",
    { class: "breadcrumbs", "aria-label": "Breadcrumbs" },
    element("ol", {}, items),
  );
}

/**
 * The way up from the chosen category, and what is below it or, at the end, beside it.
 * @param {string} chosen
 * @param {Value[]} branches
 */
export function categoryTree(chosen, branches) {
  const isChosen = (/** @type {string} */ path) => path.toLowerCase() === chosen.toLowerCase();
  const above = lineage(chosen).slice(
    0,
    branches.some(({ value }) => isChosen(value)) ? -1 : undefined,
  );

  /** @param {Value} category */
  function item({ value, count: products }) {
    const leadsUp = products === undefined && !isChosen(value);
    const link = element(
      "a",
      {
        href: refined({ category: value }),
        "data-focus": `category:${value}`,
        "aria-current": isChosen(value) ? "true" : null,
      },
      leadsUp && icon("left"),
      element("span", { class: "value" }, value ? categoryName(value) : "All categories"),
      products !== undefined && element("span", { class: "tally" }, count(products)),
    );
    return element("li", { class: chosen && products !== undefined ? "branch" : null }, link);
  }

  const wayUp = chosen ? ["", ...above].map((value) => item({ value })) : [];
  return element("ul", { class: "category-tree" }, wayUp, branches.map(item));
}
