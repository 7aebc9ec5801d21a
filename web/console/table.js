/** Tables, which on a phone show each row as a small card. */

import { element, fill, spoken } from "../shared/dom.js";
import { count } from "../shared/format.js";

/** @import { Content } from "../shared/dom.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Content} cell
 * @property {"number" | "actions"} [kind] Both stand to the right, and actions show no title.
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row} row
 */
function line(columns, row) {
  const cells = columns.map(({ title, cell, kind }) =>
    element("td", { class: kind, "data-title": title }, element("div", {}, cell(row))),
  );
  return element("tr", {}, cells);
}

/**
 * @template Row
 * @param {object} parts
 * @param {string} parts.label What it lists, for those who cannot see it. No two on a page agree.
 * @param {Column<Row>[]} parts.columns
 * @param {Row[]} parts.rows
 * @param {Content} [parts.whenEmpty]
 * @param {number} [parts.step] So many rows are drawn at first, and at each request for more.
 * @param {boolean} [parts.isDense] Its cells are short, so a phone has room for three abreast.
 * @returns {Content}
 */
export function table({ label, columns, rows, whenEmpty, step = 50, isDense }) {
  if (rows.length === 0 && whenEmpty) return whenEmpty;

  const body = element("tbody");
  const footer = element("div", { class: "table-footer" });
  const titles = columns.map(({ title, kind }) =>
    element("th", { scope: "col", class: kind }, kind === "actions" ? spoken(title) : title),
  );

  function showMore() {
    const shown = body.rows.length;
    body.append(...rows.slice(shown, shown + step).map((row) => line(columns, row)));
    footer.hidden = body.rows.length === rows.length;
    fill(
      footer,
      `${count(body.rows.length)} of ${count(rows.length)}`,
      element(
        "button",
        { type: "button", class: "small", "data-focus": "more", onclick: showMore },
        "Show more",
      ),
    );
  }

  showMore();
  return element(
    "div",
    { class: isDense ? "table dense" : "table", role: "group", "aria-label": label, tabindex: 0 },
    element(
      "table",
      { "aria-label": label },
      element("thead", {}, element("tr", {}, titles)),
      body,
    ),
    footer,
  );
}
