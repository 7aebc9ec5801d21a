/** Where a phone has its filters. It stays open, and in place, while the products behind it change. */

import { element, fill } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

/** @import { Content } from "../shared/dom.js" */

const body = element("div", { class: "drawer-body" });

export const drawer = element(
  "dialog",
  { class: "drawer", "aria-labelledby": "drawer-title" },
  element(
    "div",
    { class: "drawer-head" },
    element("h2", { id: "drawer-title" }, "Filters"),
    element(
      "button",
      { class: "quiet", "aria-label": "Close", onclick: closeDrawer },
      icon("close"),
    ),
  ),
  body,
);

/** @type {(() => Content) | undefined} */
let drawFilters;

// The backdrop counts as the dialog itself.
drawer.addEventListener("click", (event) => event.target === drawer && closeDrawer());
drawer.addEventListener("close", () => {
  fill(body);
  // The button that opened it may have been drawn again since.
  document.getElementById("open-filters")?.focus();
});

export function closeDrawer() {
  drawer.close();
}

/** @param {(() => Content) | undefined} filters The present page's, if it has any. */
export function followFilters(filters) {
  drawFilters = filters;
  if (!filters) closeDrawer();
  else if (drawer.open) fill(body, filters());
}

export function openDrawer() {
  fill(body, drawFilters?.());
  drawer.showModal();
}
