/** The console's sections. Each has a folder, whose main.js is loaded when it is first opened. */

/** @import { Api, Query } from "../shared/api.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { IconName } from "../shared/icons.js" */

/** @typedef {{ name: string, kind: "offers" | "records" }} Catalog */
/**
 * One stay at an address such as #/main/pricing/rules/sale?channel=de.
 * @typedef {object} Visit
 * @property {Api} api For this catalog. Its reads end with the visit.
 * @property {Catalog} catalog
 * @property {Catalog[]} catalogs All that the key opens.
 * @property {string[]} path What follows the section's name, decoded.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Ends with the visit.
 * @property {(path: string, query?: Query) => string} link To a place such as "pricing/rules".
 * @property {(path: string, query?: Query) => void} go
 * @property {(query: Query) => void} remember Puts this in the address, and redraws nothing.
 * @property {() => void} reload Draws it all again.
 * @property {(isUnsaved: () => boolean) => void} guard Has the user asked before edits are lost.
 */
/**
 * @typedef {object} Section
 * @property {string} name
 * @property {string} title
 * @property {IconName} symbol
 * @property {boolean} [needsOffers] A catalog of records has no use for it.
 * @property {() => Promise<{ show: (visit: Visit) => Content }>} load
 */

/** @type {Section[]} */
const SECTIONS = [
  {
    name: "overview",
    title: "Overview",
    symbol: "overview",
    load: () => import("../overview/main.js"),
  },
  { name: "review", title: "Review", symbol: "review", load: () => import("../review/main.js") },
  {
    name: "pricing",
    title: "Pricing",
    symbol: "pricing",
    needsOffers: true,
    load: () => import("../pricing/main.js"),
  },
  { name: "search", title: "Search", symbol: "search", load: () => import("../search/main.js") },
  {
    name: "analytics",
    title: "Analytics",
    symbol: "analytics",
    load: () => import("../analytics/main.js"),
  },
  { name: "pages", title: "Pages", symbol: "page", load: () => import("../pages/main.js") },
  { name: "keys", title: "Keys", symbol: "key", load: () => import("../keys/main.js") },
];

/** @param {Catalog} catalog */
export function sectionsOf(catalog) {
  return SECTIONS.filter((section) => !section.needsOffers || catalog.kind === "offers");
}
