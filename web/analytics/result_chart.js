/** An aggregation as a chart: over time if its first group is a calendar, and else as a ranking. */

import { barChart, lineChart } from "../console/charts.js";
import { field, select } from "../console/forms.js";
import { element, fill } from "../shared/dom.js";
import { count, percent } from "../shared/format.js";
import { CALENDAR_UNITS } from "./aggregate.js";
import { isOrdered } from "./question.js";
import { ranking } from "./ranking.js";

/** @import { Row } from "./aggregate.js" */
/** @import { Line } from "./question.js" */
/** @import { ResultColumn, ResultColumns } from "./result_columns.js" */

const MOST_BARS = 15;
const MOST_SERIES = 5;

/**
 * @param {Row} row
 * @param {ResultColumn[]} columns
 */
function nameOf(row, columns) {
  return columns.map(({ write }) => write(row)).join(" · ");
}

/**
 * The rows of each combination of these columns' values, the one that counts most first.
 * @param {Row[]} rows
 * @param {ResultColumn[]} columns
 */
function split(rows, columns) {
  /** @type {Map<string, Row[]>} */
  const parts = new Map();
  for (const row of rows)
    parts.set(nameOf(row, columns), [...(parts.get(nameOf(row, columns)) ?? []), row]);
  const weight = (/** @type {Row[]} */ part) =>
    part.reduce((sum, row) => sum + Number(row.count), 0);
  return new Map([...parts].sort(([, left], [, right]) => weight(right) - weight(left)));
}

/**
 * @param {number} shown
 * @param {number} all
 */
function cutNote(shown, all) {
  return (
    all > shown &&
    element(
      "p",
      { class: "soft small" },
      `The chart shows ${shown} of ${count(all)} groups. The table has the others.`,
    )
  );
}

/**
 * @param {Row[]} rows
 * @param {ResultColumn[]} groups
 * @param {ResultColumn} figure
 */
function overTime(rows, [calendar, ...others], { name, title }) {
  const times = new Map(
    rows
      .filter((row) => row[calendar.name] !== null)
      .map((row) => [row[calendar.name], calendar.write(row)]),
  );
  const parts = [...split(rows, others)];
  const series = parts.slice(0, MOST_SERIES).map(([label, part]) => {
    const found = new Map(
      part.map((row) => [row[calendar.name], row[name] === null ? null : Number(row[name])]),
    );
    return {
      name: label || title,
      values: [...times.keys()].map((time) => found.get(time) ?? null),
    };
  });
  const addsUp =
    (name === "count" || name.startsWith("sum_")) && rows.every((row) => Number(row[name]) >= 0);
  const write = name === "ratio" ? percent : name === "count" ? undefined : count;
  const chart = addsUp && series.length === 1 ? barChart : lineChart;
  return [
    chart({ title, labels: [...times.values()], series, write }),
    cutNote(MOST_SERIES, parts.length),
  ];
}

/**
 * @param {Row[]} rows
 * @param {ResultColumn[]} groups
 * @param {ResultColumn} figure
 * @param {boolean} keepsOrder
 */
function ranked(rows, groups, { name, title, write }, keepsOrder) {
  const entries = rows.map((row) => ({
    label: nameOf(row, groups),
    value: Number(row[name]),
    text: write(row),
  }));
  if (!keepsOrder) entries.sort((left, right) => Math.abs(right.value) - Math.abs(left.value));
  return [ranking(title, entries.slice(0, MOST_BARS)), cutNote(MOST_BARS, entries.length)];
}

/**
 * Amounts are never converted, so it shows one currency at a time.
 * @param {Row[]} rows
 * @param {ResultColumns} columns
 * @param {Line} firstGroup
 */
export function resultChart(rows, { groups, currencies, figures }, firstGroup) {
  const numeric = figures.filter(({ name }) =>
    rows.every((row) => !Number.isNaN(Number(row[name]))),
  );
  const byCurrency = split(rows, currencies);
  const place = element("div", { class: "stack" });
  const figure = select(
    numeric.map(({ name, title }) => ({ value: name, label: title })),
    { value: numeric.at(-1)?.name, onchange: draw },
  );
  const currency = select([...byCurrency.keys()], { onchange: draw });

  function draw() {
    const shown = byCurrency.get(currency.value) ?? [];
    const chosen = numeric[figure.selectedIndex];
    fill(
      place,
      CALENDAR_UNITS.includes(firstGroup.how)
        ? overTime(shown, groups, chosen)
        : ranked(shown, groups, chosen, isOrdered(firstGroup)),
    );
  }

  draw();
  const controls = [
    numeric.length > 1 && field("Chart of", figure),
    byCurrency.size > 1 && field("Currency", currency),
  ];
  return [
    controls.some(Boolean) && element("div", { class: "analytics-controls" }, controls),
    place,
  ];
}
