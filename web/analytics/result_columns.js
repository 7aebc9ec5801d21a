/** The columns of an aggregation: their titles, and their values in words. */

import { MISSING, count, labelOf, moment, money, percent } from "../shared/format.js";
import { CALENDAR_UNITS, calendarNames } from "./aggregate.js";
import { FIGURES } from "./question.js";

/** @import { Answer, Row } from "./aggregate.js" */
/** @import { Line } from "./question.js" */

/** @typedef {{ name: string, title: string, write: (row: Row) => string }} ResultColumn */
/**
 * @typedef {object} ResultColumns
 * @property {ResultColumn[]} groups
 * @property {ResultColumn[]} currencies Which the server adds wherever money is counted.
 * @property {ResultColumn[]} figures
 */

/** @param {string} range Such as `..10`, `10..50` or `50..`. */
function rangeInWords(range) {
  const [from, to] = range.split("..");
  if (!from) return `Under ${to}`;
  return to ? `${from} to under ${to}` : `${from} or more`;
}

/**
 * @param {string} name
 * @param {string} how
 * @param {Row[]} rows
 * @returns {ResultColumn}
 */
function groupColumn(name, how, rows) {
  const years = new Set(rows.map((row) => String(row[name]).slice(0, 4)));
  const isCalendar = CALENDAR_UNITS.includes(how);
  const inWords = isCalendar
    ? calendarNames(how, years.size > 1)
    : how === "ranges"
      ? rangeInWords
      : String;
  return {
    name,
    title: isCalendar ? `${labelOf(name)}, by ${how}` : labelOf(name),
    write: (row) => (row[name] === null ? "No value" : inWords(String(row[name]))),
  };
}

/** @param {Row[string]} value */
function figureInWords(value) {
  if (typeof value === "number") return count(value);
  return value && /^\d{4}-/.test(value) ? moment(value) : money(value);
}

/**
 * @param {string} name
 * @returns {ResultColumn}
 */
function figureColumn(name) {
  if (name === "ratio")
    return {
      name,
      title: "Percentage",
      write: ({ ratio }) => (ratio === null ? MISSING : percent(Number(ratio))),
    };
  const [, how = "", field] = /^([^_]+)_(.+)/.exec(name) ?? [];
  const title = field
    ? `${labelOf(field)}: ${FIGURES[how].toLowerCase()}`
    : name === "numerator"
      ? "Matching"
      : "Count";
  return { name, title, write: (row) => figureInWords(row[name]) };
}

/**
 * @param {Answer} answer
 * @param {Line[]} groups
 * @returns {ResultColumns}
 */
export function resultColumns({ columns, rows }, groups) {
  const firstFigure = columns.indexOf("count", groups.length);
  return {
    groups: groups.map(({ how }, place) => groupColumn(columns[place], how, rows)),
    currencies: columns
      .slice(groups.length, firstFigure)
      .map((name) => groupColumn(name, "value", rows)),
    figures: columns
      .slice(firstFigure)
      .filter((name) => name !== "denominator")
      .map(figureColumn),
  };
}
