/** Links to the first, the last and the nearest pages of a listing. */

import { element } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { refined } from "./address.js";
import { LAST_PAGE, PAGE_SIZE } from "./listing_search.js";

/** @import { Content } from "../shared/dom.js" */

/**
 * @param {number} current
 * @param {number} total Of the products.
 */
export function paging(current, total) {
  const last = Math.min(Math.ceil(total / PAGE_SIZE), LAST_PAGE);
  if (last < 2) return null;

  /** @type {(number: number, label: string, content: Content) => HTMLElement} */
  const link = (number, label, content) =>
    element(
      "a",
      {
        href: refined({ p: number > 1 ? String(number) : null }),
        "aria-label": label,
        "aria-current": number === current ? "page" : null,
      },
      content,
    );
  const near = new Set([1, current - 1, current, current + 1, last]);
  const numbers = [...near].filter((number) => number >= 1 && number <= last);
  return element(
    "nav",
    { class: "paging", "aria-label": "Pages" },
    current > 1 && link(current - 1, "Previous page", icon("left")),
    numbers.map((number) => [
      number > 1 && !near.has(number - 1) && element("span", { "aria-hidden": true }, "…"),
      link(number, `Page ${number}`, number),
    ]),
    current < last && link(current + 1, "Next page", icon("right")),
  );
}
