/** Every source, to be found by its name, its feed or its state. */

import { field, fieldRow, select, textInput } from "../console/forms.js";
import { card, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { element, fill } from "../shared/dom.js";
import { count, counted, MISSING } from "../shared/format.js";
import { deferred, empty } from "../shared/states.js";
import { listSources } from "./answers.js";
import { noSources, sourceLink, statusBadge, STATUSES, twoLines } from "./parts.js";
import { importButton } from "./source_actions.js";
import { originOf } from "./source_page.js";
import { nounsOf } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Source } from "./answers.js" */

const BY_URGENCY = Object.keys(STATUSES);

/**
 * @param {Visit} visit
 * @param {Source[]} rows
 */
function sourceTable(visit, rows) {
  return table({
    label: "Sources",
    rows,
    whenEmpty: empty({
      title: "No source matches",
      text: "Try fewer letters, or another state.",
      symbol: "search",
    }),
    columns: [
      {
        title: "Source",
        cell: (row) =>
          twoLines(
            sourceLink(visit, row.source),
            element("span", { class: "review-clipped" }, originOf(row)),
          ),
      },
      { title: "State", cell: statusBadge },
      { title: "Schedule", cell: (row) => row.schedule ?? MISSING },
      { title: "Imported", cell: (row) => when(row.imported_at) },
      { title: nounsOf(visit.catalog).title, kind: "number", cell: (row) => count(row.offers) },
      { title: "Actions", kind: "actions", cell: (row) => importButton(visit, row, "small") },
    ],
  });
}

/**
 * @param {Visit} visit
 * @param {Source[]} sources
 */
function finder(visit, sources) {
  const sorted = sources.toSorted(
    (one, other) => BY_URGENCY.indexOf(one.status) - BY_URGENCY.indexOf(other.status),
  );
  const states = Object.entries(STATUSES).map(([value, { label }]) => ({ value, label }));
  const typed = textInput({ type: "search", value: visit.query.get("q"), oninput: showFound });
  const state = select([{ value: "", label: "Any" }, ...states], {
    value: visit.query.get("state") ?? "",
    onchange: showFound,
  });
  const tally = element("p", { class: "soft small", role: "status" });
  const found = element("div");

  function showFound() {
    const wanted = typed.value.trim().toLowerCase();
    const rows = sorted
      .filter((each) => !state.value || each.status === state.value)
      .filter((each) =>
        [each.source, ...each.from].some((text) => text.toLowerCase().includes(wanted)),
      );
    visit.remember({ q: typed.value, state: state.value });
    tally.textContent = counted(rows.length, "source");
    fill(found, sourceTable(visit, rows));
  }

  showFound();
  return card(
    null,
    element(
      "div",
      { class: "review-finder" },
      fieldRow(field("Find a source", typed), field("State", state)),
      tally,
    ),
    found,
  );
}

/** @param {Visit} visit */
export function sourceList(visit) {
  return deferred(
    () => listSources(visit.api),
    (sources) => (sources.length > 0 ? finder(visit, sources) : noSources(visit)),
  );
}
