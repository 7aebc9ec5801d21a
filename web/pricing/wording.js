/** Rules, channels and rates in plain words. */

import { badge } from "../console/layout.js";
import { count, labelOf, money } from "../shared/format.js";
import { listOf, textOf } from "./exact.js";
import { feedTaxes } from "./section.js";
import { splitTime, timeInWords } from "./times.js";

/** @import { Tone } from "../console/layout.js" */
/** @import { Scalar } from "./exact.js" */
/** @import { ChannelSettings, Pricing, Rates, Rule, RuleType, Section } from "./section.js" */
/** @import { Phase } from "./times.js" */

/** @typedef {[label: string, value: string][]} Facts An empty value is a setting that is not made. */

const MOST_NAMED = 4;

/** @type {Record<RuleType, string>} */
export const RULE_TYPES = {
  discount: "Discount",
  price: "Set price",
  markup: "Markup",
  tax: "Tax",
  deny: "Do not sell",
  allow: "Sell only",
};

/** @type {Record<Phase, [string, Tone]>} */
export const PHASES = {
  running: ["Running", "good"],
  scheduled: ["Scheduled", "info"],
  ended: ["Ended", "plain"],
  always: ["Always", "plain"],
};

/** What a rule matches on, other than attributes: a label, and the words before the values. */
export const MATCH_FIELDS = new Map([
  ["category", { label: "Category", lead: "in" }],
  ["brand", { label: "Brand", lead: "by" }],
  ["id", { label: "Offer id", lead: "with the id" }],
  ["group_id", { label: "Product group", lead: "of the product group" }],
  ["source", { label: "Source", lead: "from" }],
]);

/** @param {Phase} phase */
export function phaseBadge(phase) {
  return badge(...PHASES[phase]);
}

/**
 * "a, b or c", and of a long list only the first.
 * @param {string[]} names
 * @param {"and" | "or"} joint
 */
export function listed(names, joint) {
  const rest = `${count(names.length - MOST_NAMED)} others`;
  const shown = names.length > MOST_NAMED + 1 ? [...names.slice(0, MOST_NAMED), rest] : names;
  return shown.length > 1
    ? `${shown.slice(0, -1).join(", ")} ${joint} ${shown.at(-1)}`
    : shown.join("");
}

/**
 * @param {Rule} rule
 * @param {Pricing} pricing
 */
function sizeOf(rule, pricing) {
  const amount = textOf(rule.amount);
  const percent = textOf(rule.percent).replace(/\s*%$/, "");
  if (!amount) return percent ? `${percent}%` : "…";
  const currency = pricing.channels.get(listOf(rule.channels)[0])?.currency;
  return /^\d*\.?\d{1,4}$/.test(amount) ? money(amount, currency) : amount;
}

/** @param {Rule} rule */
function offersOf(rule) {
  const conditions = Object.entries(rule.match ?? {}).map(([name, values]) => {
    const lead =
      MATCH_FIELDS.get(name)?.lead ??
      `whose ${name.replace(/^attributes\./, "").replaceAll("_", " ") || "…"} is`;
    return `${lead} ${listed(listOf(values), "or") || "…"}`;
  });
  return conditions.length > 0 ? `offers ${conditions.join(", ")}` : "all offers";
}

/**
 * "Takes 20% off offers in Audio, by Sony".
 * @param {Rule} rule
 * @param {Pricing} pricing
 */
export function effectOf(rule, pricing) {
  const size = sizeOf(rule, pricing);
  const offers = offersOf(rule);
  return {
    discount: `Takes ${size} off ${offers}`,
    price: `Sets a price of ${size}${rule.discountable ? ", before discounts," : ""} for ${offers}`,
    markup: size.startsWith("-")
      ? `Marks down ${offers} by ${size.slice(1)}`
      : `Adds a markup of ${size} to ${offers}`,
    tax: `Charges ${size} tax on ${offers}`,
    deny: `Stops selling ${offers}`,
    allow: `Limits what is sold to ${offers}`,
  }[rule.type];
}

/** @param {Rule} rule */
export function channelsOf(rule) {
  return listed(listOf(rule.channels), "and") || "all channels";
}

/**
 * Empty for a rule that always applies.
 * @param {Rule} rule
 * @param {string} [zone]
 */
export function periodOf({ starts, ends }, zone) {
  const first = starts && `from ${timeInWords(starts, zone)}`;
  const last = ends && `${splitTime(ends).clock ? "until" : "through"} ${timeInWords(ends, zone)}`;
  return [first, last].filter(Boolean).join(" ");
}

/**
 * @param {Rule} rule
 * @param {Pricing} pricing
 */
export function ruleSentence(rule, pricing) {
  return `${[effectOf(rule, pricing), `on ${channelsOf(rule)}`, periodOf(rule)].filter(Boolean).join(", ")}.`;
}

/** @param {boolean | null | undefined} value */
function yesOrNo(value) {
  if (typeof value !== "boolean") return "";
  return value ? "yes" : "no";
}

/**
 * @param {Rule} rule
 * @returns {Facts}
 */
export function ruleFacts(rule) {
  /** @type {Facts} */
  const conditions = Object.entries(rule.match ?? {}).map(([name, values]) => [
    MATCH_FIELDS.get(name)?.label ?? `Attribute “${labelOf(name)}”`,
    listOf(values).join(", "),
  ]);
  return [
    ["Kind", RULE_TYPES[rule.type]],
    ["Percentage", textOf(rule.percent)],
    ["Amount", textOf(rule.amount)],
    ["Open to discounts", yesOrNo(rule.discountable)],
    ["Channels", listOf(rule.channels).join(", ") || "all"],
    ...conditions,
    ["Start", timeInWords(rule.starts ?? "")],
    ["End", timeInWords(rule.ends ?? "")],
    ["Priority", textOf(rule.priority)],
    ["Note", textOf(rule.description)],
  ];
}

/** @param {ChannelSettings} settings */
export function endingOf({ ending }) {
  if (!ending) return "";
  const remainder = textOf(ending.remainder);
  return `Steps of ${textOf(ending.step)}${remainder && `, plus ${remainder}`}`;
}

/**
 * @param {ChannelSettings} settings
 * @returns {Facts}
 */
export function channelFacts(settings) {
  return [
    ["Based on", textOf(settings.extends)],
    ["Currency", textOf(settings.currency)],
    ["Decimals", textOf(settings.decimals)],
    ["Public", yesOrNo(settings.public)],
    ["Prices include tax", yesOrNo(settings.tax_included)],
    ["Time zone", textOf(settings.time_zone)],
    ["Price ending", endingOf(settings)],
    ["Lowest price", textOf(settings.min_price)],
  ];
}

/**
 * @param {Record<string, Scalar> | null | undefined} values
 * @returns {Facts}
 */
export function valueFacts(values) {
  return Object.entries(values ?? {}).map(([name, value]) => [name, textOf(value)]);
}

/**
 * @param {Rates | undefined} rates
 * @returns {Facts}
 */
export function rateFacts(rates) {
  return [["Base currency", rates?.base ?? "EUR"], ...valueFacts(rates?.values)];
}

/**
 * @param {Section} section
 * @returns {Facts}
 */
export function feedTaxFacts(section) {
  return feedTaxes(section).map(([source, channel]) => [
    source || "All sources",
    `the tax of ${channel}`,
  ]);
}
