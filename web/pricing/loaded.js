/** What the section's pages show where there is nothing to price. */

import { card } from "../console/layout.js";
import { element } from "../shared/dom.js";
import { deferred, empty } from "../shared/states.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */

/** @param {Visit} visit */
function hasCatalog({ catalog, catalogs }) {
  return catalogs.some(({ name }) => name === catalog.name);
}

/**
 * Like `deferred`, for a catalog that may not be there yet.
 * @template Data
 * @param {Visit} visit
 * @param {() => Promise<Data>} load
 * @param {(data: Data, reload: () => Promise<void>) => Content} show
 */
export function loaded(visit, load, show) {
  if (hasCatalog(visit)) return deferred(load, show);
  const action = element(
    "a",
    { class: "button primary", href: visit.link("review") },
    "Go to Review",
  );
  return card(
    null,
    empty({
      title: "There is nothing to price yet",
      text: "Upload a first feed, and then set its prices here.",
      symbol: "pricing",
      action,
    }),
  );
}

/** @param {string} noun */
export function missing(noun) {
  return card(
    null,
    empty({
      title: `There is no such ${noun}`,
      text: "It may have been deleted. History shows by whom.",
    }),
  );
}
