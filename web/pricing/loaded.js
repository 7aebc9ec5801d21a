/** What the section's pages show where there is nothing to price. */

import { hasCatalog, nothingYet } from "../console/first_feed.js";
import { card } from "../console/layout.js";
import { deferred, empty } from "../shared/states.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */

/**
 * Like `deferred`, for a catalog that may not be there yet.
 * @template Data
 * @param {Visit} visit
 * @param {() => Promise<Data>} load
 * @param {(data: Data, reload: () => Promise<void>) => Content} show
 */
export function loaded(visit, load, show) {
  if (hasCatalog(visit)) return deferred(load, show);
  return nothingYet(visit, "There is nothing to price yet");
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
