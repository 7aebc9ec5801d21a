/** What the explorer is asked: as its form has it, in the address, and as /aggregate takes it. */

import { quoted } from "../shared/api.js";
import { CALENDAR_UNITS } from "./aggregate.js";

/** @import { Question } from "./aggregate.js" */
/** @import { Fields } from "./fields.js" */

/**
 * One line of the form: a condition, a group or a figure.
 * @typedef {{ field: string, how: string, value: string }} Line
 */
/**
 * @typedef {object} Inquiry
 * @property {Line[]} where
 * @property {Line[]} groups
 * @property {Line[]} figures
 * @property {Line[]} share
 * @property {string} channel
 * @property {string} filter
 */

const LISTS = /** @type {const} */ (["where", "groups", "figures", "share"]);

/** @type {Record<string, string>} */
export const TESTS = {
  "=": "is",
  "!=": "is not",
  ">=": "is at least",
  "<=": "is at most",
  ">": "is above",
  "<": "is below",
  EXISTS: "has a value",
  "NOT EXISTS": "has no value",
};

/** @type {Record<string, string>} */
export const FIGURES = {
  sum: "Sum",
  mean: "Average",
  min: "Lowest",
  max: "Highest",
  p50: "Median",
  p95: "95th percentile",
  distinct: "Different values",
};

/**
 * Something to see at once: by time if there is one, and with the first amount.
 * @param {Fields} fields
 * @returns {Pick<Inquiry, "groups" | "figures">}
 */
function firstLook(fields) {
  if (fields.has("discount_percent") && fields.has("category")) {
    return {
      groups: [{ field: "category", how: "1", value: "" }],
      figures: [{ field: "price", how: "mean", value: "" }],
    };
  }
  const first = (/** @type {string} */ wanted) =>
    [...fields].filter(([, kind]) => kind === wanted).slice(0, 1);
  return {
    groups: first("time").map(([field]) => ({ field, how: "week", value: "" })),
    figures: first("number").map(([field]) => ({ field, how: "sum", value: "" })),
  };
}

/**
 * @param {string | null} text
 * @returns {Line[]}
 */
function readLines(text) {
  try {
    return JSON.parse(text ?? "[]").map((/** @type {unknown[]} */ [field, how, value]) => ({
      field: String(field),
      how: String(how),
      value: String(value ?? ""),
    }));
  } catch {
    return [];
  }
}

/**
 * @param {URLSearchParams} query
 * @param {Fields} fields
 * @returns {Inquiry}
 */
export function readInquiry(query, fields) {
  const [where, groups, figures, share] = LISTS.map((name) => readLines(query.get(name)));
  const inquiry = {
    where,
    groups,
    figures,
    share,
    channel: query.get("channel") ?? "",
    filter: query.get("filter") ?? "",
  };
  return query.has("groups") ? inquiry : { ...inquiry, ...firstLook(fields) };
}

/** @param {Inquiry} inquiry */
export function inquiryQuery(inquiry) {
  const lists = LISTS.filter((name) => name === "groups" || inquiry[name].length > 0);
  const written = lists.map((name) => [
    name,
    JSON.stringify(inquiry[name].map(({ field, how, value }) => [field, how, value])),
  ]);
  return { ...Object.fromEntries(written), channel: inquiry.channel, filter: inquiry.filter };
}

/** @param {Line} line */
function condition({ field, how, value }) {
  return how.endsWith("EXISTS") ? `${field} ${how}` : `${field} ${how} ${quoted(value.trim())}`;
}

/** @param {Line} line */
function group({ field, how, value }) {
  if (how === "ranges")
    return `${field}:${value
      .split(/[\s,;]+/)
      .filter(Boolean)
      .join("..")}`;
  return how === "value" ? field : `${field}:${how}`;
}

/** @param {Line | undefined} line Whether its buckets have an order of their own. */
export function isOrdered(line) {
  return line?.how === "ranges" || CALENDAR_UNITS.includes(line?.how ?? "");
}

/**
 * @param {Inquiry} inquiry
 * @returns {Question}
 */
export function questionOf({ where, groups, figures, share, channel, filter }) {
  /** @type {Record<string, string[]>} */
  const lists = {};
  for (const { field, how } of figures) {
    const [name, item] = /^p\d/.test(how)
      ? ["percentiles", `${field}:${how.slice(1)}`]
      : [how, field];
    lists[name] = [...new Set(lists[name]).add(item)];
  }
  return {
    ...lists,
    filter:
      [...where.map(condition), ...(filter.trim() ? [`(${filter})`] : [])].join(" AND ") ||
      undefined,
    numerator: share.map(condition).join(" AND ") || undefined,
    group_by: groups.map(group),
    sort: isOrdered(groups[0]) ? undefined : ["count:desc"],
    channel: channel.trim() || undefined,
    decimals: share.length > 0 ? 4 : 2,
  };
}
