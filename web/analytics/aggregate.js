/** Asks /aggregate, and names the stretches of time in its answers. */

import { ApiError } from "../shared/api.js";

/** @import { Api } from "../shared/api.js" */

/** @typedef {Record<string, string | number | null>} Row */
/** @typedef {{ total: number, buckets: number, columns: string[], rows: Row[], warnings?: string[] }} Answer */
/** @typedef {Record<string, string | number | string[] | undefined>} Question */

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const CALENDAR_STYLES = {
  hour: { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" },
  day: { day: "numeric", month: "short" },
  week: { day: "numeric", month: "short" },
  month: { month: "short", year: "numeric" },
  quarter: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};

export const CALENDAR_UNITS = Object.keys(CALENDAR_STYLES);

let timeZone = new Intl.DateTimeFormat().resolvedOptions().timeZone;

/**
 * Events are counted by the reader's days, and a catalog by those of its own time zone.
 * @param {Question} question
 */
export function inLocalTime(question) {
  return question.from === "events" ? { ...question, time_zone: timeZone } : question;
}

/**
 * @param {Api} api
 * @param {Question} question
 * @returns {Promise<Answer>}
 */
export async function aggregate(api, question) {
  try {
    return await api.post("aggregate", inLocalTime(question), api.signal);
  } catch (error) {
    if (!(error instanceof ApiError && error.parameter === "time_zone")) throw error;
    timeZone = "UTC"; // the server does not know the reader's
    return api.post("aggregate", inLocalTime(question), api.signal);
  }
}

/**
 * @param {string} unit
 * @param {boolean} needsYear
 * @returns {(bucket: string) => string} For names such as 2027-06-01 and 2027-06-01T09:00:00+02:00.
 */
export function calendarNames(unit, needsYear = false) {
  const style = new Intl.DateTimeFormat(undefined, {
    ...(needsYear && { year: "numeric" }),
    ...CALENDAR_STYLES[unit],
    timeZone: "UTC",
  });
  return (bucket) =>
    style.format(new Date(`${bucket.slice(0, 10)}T${bucket.slice(11, 16) || "00:00"}Z`));
}

/**
 * @param {Row[]} rows
 * @param {string} column
 */
export function valuesOf(rows, column) {
  return [...new Set(rows.map((row) => row[column]))];
}
