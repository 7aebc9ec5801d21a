/** A rule's times. One without an offset is on each channel's own clock, so it stays text. */

/** @import { Rule } from "./section.js" */

/** @typedef {"always" | "running" | "scheduled" | "ended"} Phase */

const DAY_MILLISECONDS = 86_400_000;
const MIDNIGHT = "00:00:00";
const SPELLING = /^(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d)(:\d\d)?(?:[.,]\d+)?\s*(.*))?$/;
const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** @type {Map<string, Intl.DateTimeFormat>} */
const clocks = new Map();

/**
 * The parts that it lacks are empty. An offset is "Z" or like "+02:00".
 * @param {string | null | undefined} time
 */
export function splitTime(time) {
  const [, day = "", minutes = "", seconds = "", zone = ""] = SPELLING.exec(time ?? "") ?? [];
  const offset = zone
    .trim()
    .toUpperCase()
    .replace(/^([+-]\d\d):?(\d\d)?$/, (_, hours, rest) => `${hours}:${rest ?? "00"}`);
  return { day, clock: minutes + (seconds === ":00" ? "" : seconds), offset };
}

/**
 * @param {string} day Like 2027-06-01.
 * @param {number} days
 */
export function addDays(day, days) {
  return new Date(Date.parse(day) + days * DAY_MILLISECONDS)
    .toISOString()
    .slice(0, -"T00:00:00.000Z".length);
}

/**
 * @param {string} first
 * @param {string} last
 */
export function daysBetween(first, last) {
  return (Date.parse(last) - Date.parse(first)) / DAY_MILLISECONDS;
}

/** @param {string} timeZone */
function newClock(timeZone) {
  // Swedish writes dates and times as ISO 8601 does.
  return new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
}

/**
 * What the clocks there show, like 2027-06-01T09:00:00.
 * @param {number} instant
 * @param {string} zone
 */
function clockAt(instant, zone) {
  let clock = clocks.get(zone);
  try {
    clock ??= newClock(zone);
  } catch {
    // The server may know a zone that this browser does not.
    clock = newClock("UTC");
  }
  clocks.set(zone, clock);
  return clock.format(instant).replace(" ", "T").padStart("0000-00-00T00:00:00".length, "0");
}

/**
 * @param {string} time
 * @param {string} zone
 */
function onClock(time, zone) {
  const { day, clock, offset } = splitTime(time);
  const wall = `${day}T${clock}${MIDNIGHT.slice(clock.length)}`;
  return offset ? clockAt(Date.parse(wall + offset), zone) : wall;
}

/** @param {string} zone */
export function todayIn(zone) {
  return splitTime(clockAt(Date.now(), zone)).day;
}

/**
 * @param {string} time
 * @param {string} zone
 */
export function hasCome(time, zone) {
  const clockZone = splitTime(time).offset ? "UTC" : zone;
  return onClock(time, clockZone) <= clockAt(Date.now(), clockZone);
}

/**
 * The first moment without the rule: a date in `ends` includes that day.
 * @param {string} ends
 */
export function afterEnd(ends) {
  const { day, clock } = splitTime(ends);
  if (clock) return ends;
  return day === "9999-12-31" ? `${day}T23:59:59` : addDays(day, 1);
}

/**
 * A rule is running as long as it is in one of the zones.
 * @param {Rule} rule
 * @param {string[]} zones
 * @returns {Phase}
 */
export function phaseOf({ starts, ends }, zones) {
  if (!starts && !ends) return "always";
  const open = zones.filter((zone) => !ends || !hasCome(afterEnd(ends), zone));
  if (open.length === 0) return "ended";
  return open.some((zone) => !starts || hasCome(starts, zone)) ? "running" : "scheduled";
}

/**
 * The first and the last day on which it runs in any of the zones. An open side has none.
 * @param {Rule} rule
 * @param {string[]} zones
 */
export function daysOf({ starts, ends }, zones) {
  /** @param {string} wall */
  const dayBefore = (wall) => addDays(splitTime(wall).day, wall.endsWith(MIDNIGHT) ? -1 : 0);
  const firsts = starts ? zones.map((zone) => splitTime(onClock(starts, zone)).day) : [];
  const lasts = ends ? zones.map((zone) => dayBefore(onClock(afterEnd(ends), zone))) : [];
  return { first: firsts.sort().at(0), last: lasts.sort().at(-1) };
}

/**
 * "1 Jun 2027, 09:00". A time with an offset is put on the clocks of `zone`, if there is one.
 * @param {string} time
 * @param {string} [zone]
 */
export function timeInWords(time, zone) {
  const { day, clock, offset } = splitTime(
    zone && splitTime(time).offset ? onClock(time, zone) : time,
  );
  if (!day) return time;
  return (
    DAYS.format(Date.parse(day)) +
    (clock && `, ${clock}`) +
    (offset && ` UTC${offset.replace("Z", "")}`)
  );
}
