/** What a section shows until the catalog has had its first feed. */

import { element } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { empty } from "../shared/states.js";
import { card } from "./layout.js";

/** @import { Visit } from "./sections.js" */

/** @param {Visit} visit */
export function hasCatalog({ catalog, catalogs }) {
  return catalogs.some(({ name }) => name === catalog.name);
}

/**
 * @param {Visit} visit
 * @param {string} title
 */
export function nothingYet(visit, title = "This catalog is still empty") {
  const action = element(
    "a",
    { class: "button primary", href: visit.link("review/upload") },
    icon("upload"),
    "Upload a feed",
  );
  return card(null, empty({ title, text: "Upload a first feed, and then come back.", action }));
}
