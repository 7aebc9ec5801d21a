/** Who changed what, and when. */

import { button } from "../console/actions.js";
import { badge, card } from "../console/layout.js";
import { table } from "../console/table.js";
import { element } from "../shared/dom.js";
import { labelOf, moment } from "../shared/format.js";
import { deferred, empty } from "../shared/states.js";
import { inWords } from "./wording.js";

/** @import { Tone } from "../console/layout.js" */
/** @import { Visit } from "../console/sections.js" */

/** @typedef {{ number: number, at: string, who: string, action: string, outcome: string }} Entry */

const PAGE = 50;

/** @type {Record<string, Tone>} */
const TONES = { done: "good", held: "warning", failed: "bad" };

/**
 * @param {string} title
 * @param {string} note
 */
function twoLines(title, note) {
  return element(
    "div",
    { class: "key-text" },
    element("p", {}, title),
    element("p", { class: "soft small" }, note),
  );
}

/** @param {Entry} entry */
function actor({ who }) {
  const [, id, name] = /^key (\w+)(?: \((.*)\))?$/s.exec(who) ?? [];
  return id
    ? twoLines(name ?? "Unnamed", `Key ${id}`)
    : twoLines(who.replace(/^user /, ""), "In a terminal");
}

/** @param {Entry[]} entries */
function entryTable(entries) {
  return table({
    label: "Changes",
    rows: entries,
    step: PAGE,
    whenEmpty: empty({ title: "No changes to show", symbol: "history" }),
    columns: [
      { title: "What", cell: ({ action }) => twoLines(...inWords(action)) },
      { title: "Who", cell: actor },
      { title: "When", cell: ({ at }) => element("time", { datetime: at }, moment(at)) },
      { title: "Outcome", cell: ({ outcome }) => badge(labelOf(outcome), TONES[outcome]) },
    ],
  });
}

/** @param {Visit} visit */
export function auditLog(visit) {
  const before = visit.query.get("before");

  /** @param {{ entries: Entry[] }} answer One more than a page, if there are more. */
  function show({ entries }) {
    const shown = entries.slice(0, PAGE);
    const turns = [
      before && button("Newest", () => visit.go("keys/audit"), { symbol: "left" }),
      entries.length > PAGE &&
        button("Older", () => visit.go("keys/audit", { before: shown.at(-1)?.number }), {
          symbol: "right",
        }),
    ];
    return [entryTable(shown), turns.some(Boolean) && element("div", { class: "row" }, turns)];
  }

  return card(
    {
      title: "Changes",
      lead: `To the catalog ${visit.catalog.name} and to keys, the newest first.`,
    },
    deferred(() => visit.api.get("audit", { before, limit: PAGE + 1 }), show),
  );
}
