/** The sources that need a person: held imports first, and then failures. */

import { card, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { deferred, empty } from "../shared/states.js";
import { listSources } from "./answers.js";
import { heldCard } from "./held.js";
import { causeOf, noSources, sourceLink, statusBadge } from "./parts.js";
import { importButton } from "./source_actions.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Review, Source } from "./answers.js" */

const MOST_SHOWN_IN_FULL = 3;

/** @param {Visit} visit */
async function load({ api }) {
  const sources = await listSources(api);
  const first = sources.filter((each) => each.snapshot).slice(0, MOST_SHOWN_IN_FULL);
  /** @type {Review[]} */
  const reviews = await Promise.all(first.map(({ source }) => api.get(route`sources/${source}`)));
  return { sources, inFull: reviews.filter((each) => each.snapshot) };
}

/**
 * @param {Visit} visit
 * @param {Source[]} rows
 */
function moreHeld(visit, rows) {
  return card(
    {
      title: `${counted(rows.length, "more held import")}`,
      lead: "Open one to see its changes and decide.",
    },
    table({
      label: "More held imports",
      rows,
      columns: [
        { title: "Source", cell: ({ source }) => sourceLink(visit, source) },
        { title: "Reason", cell: causeOf },
        { title: "Held", cell: (row) => when(row.held_at) },
      ],
    }),
  );
}

/** @param {Source} source */
function troubleOf(source) {
  const letters = source.dead_letters ?? 0;
  return [
    causeOf(source),
    letters > 0 && element("p", {}, `${counted(letters, "message")} could not be read.`),
  ];
}

/**
 * @param {Visit} visit
 * @param {Source[]} rows
 */
function troubled(visit, rows) {
  return card(
    {
      title: "Sources with problems",
      lead: "A source that fails keeps what it last had, until that expires.",
    },
    element(
      "div",
      { class: "review-wide-second" },
      table({
        label: "Sources with problems",
        rows,
        columns: [
          {
            title: "Source",
            cell: (row) =>
              element("span", { class: "row" }, sourceLink(visit, row.source), statusBadge(row)),
          },
          { title: "Cause", cell: troubleOf },
          { title: "Last tried", cell: (row) => when(row.checked_at) },
          { title: "Actions", kind: "actions", cell: (row) => importButton(visit, row, "small") },
        ],
      }),
    ),
  );
}

/** @param {Visit} visit */
function allClear(visit) {
  const text =
    "No import is held, and no source has failed. One that looks broken will wait here for you.";
  const action = element(
    "a",
    { class: "button", href: visit.link("review/sources") },
    "See all sources",
  );
  return card(null, empty({ title: "Nothing needs attention", text, action, symbol: "check" }));
}

/** @param {Visit} visit */
export function attention(visit) {
  return deferred(
    () => load(visit),
    ({ sources, inFull }) => {
      const shown = new Set(inFull.map((each) => each.source));
      const held = sources.filter((each) => each.snapshot && !shown.has(each.source));
      const others = sources.filter(
        (each) =>
          !each.snapshot &&
          (!["live", "absent"].includes(each.status) || each.error || each.dead_letters),
      );
      if (sources.length === 0) return noSources(visit);
      if (inFull.length + held.length + others.length === 0) return allClear(visit);
      return [
        inFull.map((review) => heldCard(visit, review)),
        held.length > 0 && moreHeld(visit, held),
        others.length > 0 && troubled(visit, others),
      ];
    },
  );
}
