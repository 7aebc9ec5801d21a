/** Numbers, amounts and times as the reader's browser writes them. The words are English. */

export const MISSING = "–";

const COUNTS = new Intl.NumberFormat();
const SHORT_COUNTS = new Intl.NumberFormat(undefined, { notation: "compact" });
const SHARES = new Intl.NumberFormat(undefined, { style: "percent", maximumFractionDigits: 1 });
const MOMENTS = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const AGES = new Intl.RelativeTimeFormat("en");

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];

/**
 * The amount stays a string, which Intl formats exactly, and keeps all of its decimals.
 * @param {string | null | undefined} amount
 * @param {string | null} [currency]
 */
export function money(amount, currency) {
  if (amount === null || amount === undefined) return MISSING;
  const decimals = amount.split(".")[1]?.length ?? 0;
  return new Intl.NumberFormat(undefined, {
    ...(currency && { style: "currency", currency }),
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  }).format(/** @type {`${number}`} */ (amount));
}

/** @param {number | null | undefined} number */
export function count(number) {
  return number === null || number === undefined ? MISSING : COUNTS.format(number);
}

/** @param {number} number */
export function shortCount(number) {
  return SHORT_COUNTS.format(number);
}

/**
 * "1 offer", "1,200 offers".
 * @param {number} number
 * @param {string} noun
 * @param {string} plural
 */
export function counted(number, noun, plural = `${noun}s`) {
  return `${count(number)} ${number === 1 ? noun : plural}`;
}

/** @param {number | null | undefined} share From 0 to 1. */
export function percent(share) {
  return typeof share === "number" && Number.isFinite(share) ? SHARES.format(share) : MISSING;
}

/** @param {number | null | undefined} milliseconds */
export function duration(milliseconds) {
  if (milliseconds === null || milliseconds === undefined) return MISSING;
  const seconds = milliseconds / 1000;
  const [unit, size] = SECONDS_IN.find(([, each]) => seconds >= 2 * each) ?? ["second", 1];
  return new Intl.NumberFormat("en", {
    style: "unit",
    unit: seconds < 1 ? "millisecond" : unit,
    maximumSignificantDigits: seconds < 1 && milliseconds >= 100 ? 3 : 2,
  }).format(seconds < 1 ? milliseconds : seconds / size);
}

/** @param {string | number | null | undefined} time */
export function moment(time) {
  return time ? MOMENTS.format(new Date(time)) : MISSING;
}

/**
 * "5 minutes ago", or "in 2 days".
 * @param {string | number} time
 */
export function relative(time) {
  const seconds = (new Date(time).getTime() - Date.now()) / 1000;
  const found = SECONDS_IN.find(([, size]) => Math.abs(seconds) >= size);
  if (found) return AGES.format(Math.round(seconds / found[1]), found[0]);
  return seconds > 5 ? "within a minute" : "just now";
}

/**
 * A message of the API, which starts in lower case, as a sentence.
 * @param {string} message
 */
export function sentence(message) {
  return capitalised(message) + (/[.?!]$/.test(message) ? "" : ".");
}

/**
 * "In stock" for `in_stock`.
 * @param {string} name
 */
export function labelOf(name) {
  return capitalised(name.replace(/[_.]+/g, " "));
}

/** @param {string} text */
function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
