/** The catalogs that the key opens, each with its size and whether its sources are well. */

import { badge, card, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { hasStatus, route } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { MISSING, count, counted } from "../shared/format.js";
import { messageOf } from "../shared/states.js";
import { stateOf } from "./sources.js";

/** @import { Catalog, Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { Status } from "./answers.js" */

const FIRST_ROWS = 10;

/** @param {Status} status */
function healthOf({ sources }) {
  const troubled = sources.filter((source) => stateOf(source).urgency > 0).length;
  return troubled > 0 ? badge(`${count(troubled)} to check`, "warning") : badge("All well", "good");
}

/** @param {unknown} error */
function problemOf(error) {
  return hasStatus(error, 404) ? badge("Empty") : messageOf(error);
}

/**
 * A catalog's status is asked for once, when its row is first shown.
 * @param {Visit} visit
 */
export function catalogsCard(visit) {
  /** @type {Map<string, Promise<Status>>} */
  const asked = new Map();

  /**
   * @param {Catalog} catalog
   * @param {(status: Status) => Content} show
   * @param {(error: unknown) => Content} showError
   */
  function later({ name }, show, showError = () => MISSING) {
    const place = element("span", { "aria-busy": true }, "…");
    const status = asked.get(name) ?? visit.api.get(route`/v1/catalogs/${name}/status`);
    asked.set(name, status);
    status.then(show, showError).then((content) => {
      fill(place, content);
      place.removeAttribute("aria-busy");
    });
    return place;
  }

  const listing = table({
    label: "Catalogs",
    isDense: true,
    rows: visit.catalogs,
    step: FIRST_ROWS,
    columns: [
      {
        title: "Catalog",
        cell: ({ name }) =>
          name === visit.catalog.name
            ? element("strong", {}, name)
            : element("a", { href: route`#/${name}/overview` }, name),
      },
      { title: "State", cell: (each) => later(each, healthOf, problemOf) },
      {
        title: "Size",
        kind: "number",
        cell: (each) =>
          later(each, ({ offers }) =>
            counted(offers ?? 0, each.kind === "offers" ? "offer" : "record"),
          ),
      },
      {
        title: "Released",
        kind: "number",
        cell: (each) => later(each, ({ released_at }) => when(released_at)),
      },
    ],
  });
  return card({ title: "Catalogs" }, listing);
}
