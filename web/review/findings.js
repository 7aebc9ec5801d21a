/** What an import changes, and the rows that it set aside. */

import { button, download } from "../console/actions.js";
import { badge, columns, stats } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element, spoken } from "../shared/dom.js";
import { count, counted, MISSING, money } from "../shared/format.js";
import { panel, twoLines } from "./parts.js";
import { priceMoves } from "./price_moves.js";
import { fieldLabel, nounsOf, plainWords } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { Change, Difference, Example, RejectedRow, Review } from "./answers.js" */

const FEW_EXAMPLES = 2;
const FEW_ROWS = 5;
const KINDS = /** @type {const} */ ([
  { kind: "changed", label: "Changed", tone: "info" },
  { kind: "added", label: "Added", tone: "good" },
  { kind: "removed", label: "Removed", tone: "bad" },
]);

/**
 * @param {Visit} visit
 * @param {Difference} difference
 * @param {number} rejected
 */
function totals(visit, { before, after, added, changed, removed }, rejected) {
  const was =
    before > 0 &&
    before !== after &&
    element("span", { class: "review-was" }, ` was ${count(before)}`);
  const tiles = stats([
    { label: nounsOf(visit.catalog).title, value: [count(after), was] },
    { label: "Added", value: count(added) },
    { label: "Changed", value: count(changed) },
    { label: "Removed", value: count(removed) },
    { label: "Rejected rows", value: count(rejected) },
  ]);
  tiles.classList.add("review-totals");
  return tiles;
}

/**
 * @param {string} field
 * @param {string | null} value
 * @param {string | null} currency
 */
function written(field, value, currency) {
  if (value === null) return "nothing";
  if (currency && ["price", "sale_price"].includes(field)) return money(value, currency);
  return field === "availability" ? fieldLabel(value) : value;
}

/**
 * @param {Change} change
 * @param {string | null} currency
 */
function changeLine({ field, before, after }, currency) {
  return element(
    "div",
    { class: "review-text" },
    element("span", { class: "soft" }, `${fieldLabel(field)}: `),
    written(field, before, currency),
    element("span", { class: "soft", "aria-hidden": true }, " → "),
    spoken(" becomes "),
    element("strong", {}, written(field, after, currency)),
  );
}

/** @param {Example} example */
function detailsOf({ changes, price, currency }) {
  const ofBoth = changes?.some(({ field }) => field === "currency") ? null : currency;
  return changes?.map((change) => changeLine(change, ofBoth)) ?? (price && money(price, currency));
}

/**
 * @param {Visit} visit
 * @param {string} source
 * @param {Difference} difference
 * @param {number} most Of each kind.
 */
function sampleChanges(visit, source, { examples }, most) {
  const rows = KINDS.flatMap(({ kind, ...look }) =>
    (examples?.[kind] ?? []).slice(0, most).map((example) => ({ ...example, ...look })),
  );
  if (rows.length === 0) return null;
  return panel(
    { title: "Sample changes" },
    table({
      label: `Sample changes of ${source}`,
      rows,
      columns: [
        {
          title: fieldLabel(nounsOf(visit.catalog).one),
          cell: ({ id, title }) => twoLines(title ?? id, title && id),
        },
        {
          title: "Change",
          cell: (row) =>
            element(
              "div",
              { class: "review-change" },
              badge(row.label, row.tone),
              element("div", {}, detailsOf(row)),
            ),
        },
      ],
    }),
  );
}

/** @param {Difference} difference */
function mostAffected({ fields = {}, categories = [] }) {
  const named = categories.filter((each) => each.category !== null);
  const byField = table({
    label: "Changes by field",
    rows: Object.entries(fields),
    step: FEW_ROWS,
    columns: [
      { title: "Field", cell: ([field]) => twoLines(fieldLabel(field), null) },
      { title: "Changed", kind: "number", cell: ([, changed]) => count(changed) },
    ],
  });
  const byCategory = table({
    label: "Changes by category",
    rows: named,
    step: FEW_ROWS,
    columns: [
      { title: "Category", cell: ({ category }) => twoLines(category, null) },
      {
        title: "Affected",
        kind: "number",
        cell: ({ added, changed, removed }) => count(added + changed + removed),
      },
    ],
  });
  const panels = [
    Object.keys(fields).length > 0 && panel({ title: "Fields most affected" }, byField),
    named.length > 0 && panel({ title: "Categories most affected" }, byCategory),
  ];
  return panels.some(Boolean) && columns(panels);
}

/** @param {RejectedRow} row */
function faultOf({ field, value, reason }) {
  return plainWords(
    [field ? fieldLabel(field) : !value && "the row", value && `“${value}”`, reason]
      .filter(Boolean)
      .join(" "),
  );
}

/**
 * @param {string} source
 * @param {RejectedRow[]} rows The first few.
 * @param {number} total
 * @param {Content} [aside]
 */
export function rejectedRows(source, rows, total, aside) {
  if (rows.length === 0) return null;
  return panel(
    {
      title:
        rows.length < total
          ? `Rejected rows: the first ${rows.length} of ${count(total)}`
          : "Rejected rows",
      aside,
    },
    table({
      label: `Rejected rows of ${source}`,
      rows,
      step: FEW_ROWS,
      columns: [
        { title: "Line", cell: ({ line }) => (line > 0 ? count(line) : MISSING) },
        {
          title: "Why",
          cell: (row) =>
            twoLines(
              faultOf(row),
              row.row && element("code", { class: "review-clipped" }, row.row),
            ),
        },
      ],
    }),
  );
}

/**
 * @param {string} source
 * @param {string[]} messages
 * @param {boolean} isOpen
 */
export function remarks(source, messages, isOpen = false) {
  const items = messages.map((each) =>
    element(
      "li",
      {},
      plainWords(each.startsWith(`${source}: `) ? each.slice(source.length + 2) : each),
    ),
  );
  const summary = element(
    "summary",
    {},
    counted(items.length, "warning or note", "warnings and notes"),
  );
  return (
    items.length > 0 &&
    element("details", { class: "review-remarks", open: isOpen }, summary, element("ul", {}, items))
  );
}

/**
 * @param {Visit} visit
 * @param {Review} review
 * @param {boolean} isWhole
 * @returns {Content}
 */
export function findings(
  visit,
  { source, difference, rejected = 0, rejected_rows = [], messages },
  isWhole,
) {
  const save = () =>
    download(visit.api, route`sources/${source}/rejected`, `${source}-rejected.csv`);
  const saveButton = button("Download as CSV", save, {
    look: "small",
    symbol: "download",
    subject: `the rejected rows of ${source}`,
  });
  return [
    difference && [
      totals(visit, difference, rejected),
      difference.prices && priceMoves(source, difference.prices, isWhole),
      sampleChanges(visit, source, difference, isWhole ? Infinity : FEW_EXAMPLES),
      isWhole && mostAffected(difference),
    ],
    rejectedRows(source, rejected_rows, rejected, saveButton),
    remarks(source, messages ?? []),
  ];
}
