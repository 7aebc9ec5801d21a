/** The reports on shoppers' events, as tables. */

import { button, download } from "../console/actions.js";
import { field, select } from "../console/forms.js";
import { card } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { MISSING, count, labelOf, percent } from "../shared/format.js";
import { empty } from "../shared/states.js";
import { overPeriod, periodQuery } from "./period.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Column } from "../console/table.js" */
/** @import { Row } from "./aggregate.js" */
/** @import { Period } from "./period.js" */

/** @typedef {{ report: string, total: number, columns: string[], rows: Row[] }} Report */

const SHOWN_ROWS = 1000;
const MOST_ROWS = 100_000;

export const REPORTS = [
  { value: "top-queries", label: "Top queries", lead: "What shoppers searched for most." },
  {
    value: "no-results",
    label: "Searches without results",
    lead: "A synonym can lead them to what you do sell.",
  },
  {
    value: "by-query",
    label: "Conversion by query",
    lead: "The rates are the shares of searches that led to a click, and to a purchase.",
  },
  {
    value: "by-category",
    label: "Conversion by category",
    lead: "The rates are clicks for each view, and purchases for each click. Click-outs count as clicks.",
  },
  {
    value: "by-merchant",
    label: "Conversion by merchant",
    lead: "The rates are clicks for each view, and purchases for each click. Click-outs count as clicks.",
  },
];

/** @type {Record<string, string>} */
const TITLES = {
  no_results: "Found nothing",
  click_outs: "Click-outs",
  click_through_rate: "Click rate",
  conversion_rate: "Conversion",
};

// The rates say the same.
const LEFT_OUT = ["clicked", "converted"];

/**
 * @param {Visit} visit
 * @param {string} query
 */
export function queryLink(visit, query) {
  return element("a", { class: "analytics-text", href: visit.link("search", { q: query }) }, query);
}

/**
 * @param {Visit} visit
 * @param {string} name
 * @param {number} place
 * @returns {Column<Row>}
 */
function column(visit, name, place) {
  const title = TITLES[name] ?? labelOf(name);
  if (name === "query") return { title, cell: (row) => queryLink(visit, String(row.query)) };
  if (place === 0)
    return { title, cell: (row) => element("span", { class: "analytics-text" }, row[name]) };
  const write = name.endsWith("_rate") ? percent : count;
  return {
    title,
    kind: "number",
    cell: (row) => (row[name] === null ? MISSING : write(Number(row[name]))),
  };
}

/**
 * @param {Visit} visit
 * @param {Report} report
 * @param {string} label
 */
export function reportTable(visit, { report, columns: names, rows }, label) {
  const columns = names
    .filter((name) => !LEFT_OUT.includes(name))
    .map((name, place) => column(visit, name, place));
  if (report === "no-results") {
    columns.push({
      title: "Actions",
      kind: "actions",
      cell: ({ query }) =>
        element(
          "a",
          {
            class: "button small",
            href: visit.link("search/synonyms", { add: query }),
            "aria-label": `Add synonym for ${query}`,
          },
          "Add synonym",
        ),
    });
  }
  return table({
    label,
    columns,
    rows,
    isDense: true,
    whenEmpty: empty({ title: "Nothing in this period" }),
  });
}

/**
 * @param {Visit} visit
 * @param {string} name
 * @param {Period} period
 * @param {number} limit
 * @returns {Promise<Report>}
 */
export function loadReport({ api }, name, { since, until, channel }, limit) {
  return api.get(route`reports/${name}`, { since, until, channel, limit });
}

/** @param {Visit} visit */
export function reports(visit) {
  const {
    value: name,
    label,
    lead,
  } = REPORTS.find(({ value }) => value === visit.path[1]) ?? REPORTS[0];
  const choice = select(REPORTS, {
    id: "report-choice",
    value: name,
    onchange: () => visit.go(`analytics/reports/${choice.value}`, periodQuery(visit)),
  });

  /**
   * @param {Report} report
   * @param {Period} period
   */
  function show(report, { since, until, channel }) {
    const query = { since, until, channel, limit: MOST_ROWS, format: "csv" };
    const save = () => download(visit.api, route`reports/${name}`, `${name}.csv`, { query });
    return card(
      { title: label, lead, actions: button("Download CSV", save, { symbol: "download" }) },
      reportTable(visit, report, label),
      report.total > SHOWN_ROWS &&
        element(
          "p",
          { class: "soft" },
          `These are the first ${count(SHOWN_ROWS)} of ${count(report.total)}. The download has up to ${count(MOST_ROWS)}.`,
        ),
    );
  }

  return overPeriod(
    visit,
    (period) => loadReport(visit, name, period, SHOWN_ROWS),
    show,
    field("Report", choice),
  );
}
