/** Each source's state and lag, with those in trouble first. */

import { textInput } from "../console/forms.js";
import { badge, card, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { count, duration, labelOf } from "../shared/format.js";
import { empty } from "../shared/states.js";
import { region } from "./live.js";

/** @import { Tone } from "../console/layout.js" */
/** @import { Visit } from "../console/sections.js" */
/** @import { Source } from "./answers.js" */

const LAGGING_MILLISECONDS = 60_000;
const FIRST_ROWS = 10;

/**
 * @param {Source} source
 * @returns {{ label: string, tone: Tone, urgency: number }} An urgency of zero needs nobody.
 */
export function stateOf({ status, state, lag_ms, dead_letters }) {
  if (status === "held") return { label: "Held", tone: "warning", urgency: 4 };
  if (status === "failed" || status === "expired")
    return { label: labelOf(status), tone: "bad", urgency: 3 };
  if (state === "stopped" || state === "paused")
    return { label: labelOf(state), tone: "warning", urgency: 2 };
  if ((lag_ms ?? 0) >= LAGGING_MILLISECONDS)
    return { label: "Lagging", tone: "warning", urgency: 2 };
  if (dead_letters) return { label: "Unread", tone: "warning", urgency: 1 };
  if (state === "starting") return { label: "Starting", tone: "info", urgency: 0 };
  if (status === "live") return { label: "Live", tone: "good", urgency: 0 };
  return {
    label: status === "absent" ? "Not imported" : labelOf(status),
    tone: "plain",
    urgency: 0,
  };
}

/** @param {Source} source */
function stateBadge(source) {
  const { label, tone } = stateOf(source);
  return badge(label, tone);
}

/** @param {Source} source */
function freshness({ type, lag_ms, imported_at }) {
  if (!type) return when(imported_at);
  return typeof lag_ms === "number" ? `${duration(lag_ms)} behind` : "Lag unknown";
}

/**
 * @param {Visit} visit
 * @param {Source[]} rows
 * @param {number} rowsShown
 */
function sourceTable(visit, rows, rowsShown) {
  return table({
    label: "Sources",
    isDense: true,
    rows,
    step: Math.max(rowsShown, FIRST_ROWS),
    whenEmpty: empty({ title: "No sources to show" }),
    columns: [
      {
        title: "Source",
        cell: ({ source, role }) => [
          element("a", { href: visit.link(route`review/sources/${source}`) }, source),
          role === "supplement" && element("span", { class: "soft small" }, " supplement"),
        ],
      },
      { title: "State", cell: stateBadge },
      { title: labelOf(visit.catalog.kind), kind: "number", cell: ({ offers }) => count(offers) },
      { title: "Updated", kind: "number", cell: freshness },
    ],
  });
}

/** @param {Visit} visit */
export function sourcesCard(visit) {
  /** @type {Source[]} */
  let all = [];
  const finder = textInput({
    type: "search",
    "aria-label": "Find a source",
    placeholder: "Find a source",
    oninput: () => update(all),
  });
  const listing = region((/** @type {Source[]} */ rows, rowsShown) =>
    sourceTable(visit, rows, rowsShown),
  );

  /** @param {Source[]} sources */
  function update(sources) {
    const wanted = finder.value.trim().toLowerCase();
    all = sources;
    finder.hidden = sources.length <= FIRST_ROWS && !wanted;
    listing.update(
      sources
        .filter(({ source }) => source.includes(wanted))
        .sort((left, right) => stateOf(right).urgency - stateOf(left).urgency),
    );
  }

  return Object.assign(card({ title: "Sources", actions: finder }, listing), { update });
}
