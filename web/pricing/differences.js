/** What differs between two states of a rule, of a channel, or of the whole section. */

import { badge } from "../console/layout.js";
import { table } from "../console/table.js";
import { element } from "../shared/dom.js";
import { textOf } from "./exact.js";
import { channelFacts, feedTaxFacts, rateFacts, ruleFacts, ruleSentence } from "./wording.js";

/** @import { Tone } from "../console/layout.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { Pricing } from "./section.js" */
/** @import { Facts } from "./wording.js" */

/** @typedef {{ name: string, kind: "Added" | "Changed" | "Removed", detail: Content }} Difference */
/** @typedef {{ facts: Facts, summary: string }} Part */

/** @type {Record<Difference["kind"], Tone>} */
const TONES = { Added: "good", Changed: "info", Removed: "bad" };

/**
 * A list of the facts that differ, or null if none does.
 * @param {Facts} before
 * @param {Facts} after
 */
export function changedFacts(before, after) {
  const [old, next] = [new Map(before), new Map(after)];
  const lines = [...new Set([...old.keys(), ...next.keys()])]
    .map((label) => [label, old.get(label) || "not set", next.get(label) || "not set"])
    .filter(([, was, is]) => was !== is)
    .map(([label, was, is]) => element("li", {}, `${label}: ${was} → `, element("strong", {}, is)));
  return lines.length > 0 ? element("ul", { class: "changed-facts" }, lines) : null;
}

/**
 * @param {Pricing} pricing
 * @returns {Map<string, Part>}
 */
function partsOf(pricing) {
  const parts = new Map([
    ["Exchange rates", { facts: rateFacts(pricing.section.rates), summary: "" }],
    ["Tax in feed prices", { facts: feedTaxFacts(pricing.section), summary: "" }],
  ]);
  for (const [name, settings] of Object.entries(pricing.section.channels ?? {})) {
    const facts = channelFacts(settings);
    const made = facts.filter(([, value]) => value).map((fact) => fact.join(": "));
    parts.set(`Channel ${name}`, { facts, summary: made.join(" · ") });
  }
  for (const rule of pricing.rules) {
    parts.set(`Rule ${textOf(rule.id)}`, {
      facts: ruleFacts(rule),
      summary: ruleSentence(rule, pricing),
    });
  }
  return parts;
}

/**
 * @param {Pricing} before
 * @param {Pricing} after
 * @returns {Difference[]}
 */
export function differences(before, after) {
  const [old, next] = [partsOf(before), partsOf(after)];
  /** @type {Difference[]} */
  const found = [];
  for (const [name, is] of next) {
    const was = old.get(name);
    const detail = was ? changedFacts(was.facts, is.facts) : is.summary;
    if (detail !== null) found.push({ name, kind: was ? "Changed" : "Added", detail });
  }
  for (const [name, was] of old) {
    if (!next.has(name)) found.push({ name, kind: "Removed", detail: was.summary });
  }
  return found;
}

/**
 * @param {string} label
 * @param {Difference[]} rows
 * @param {string} otherwise
 */
export function differenceTable(label, rows, otherwise) {
  return table({
    label,
    rows,
    whenEmpty: element("p", { class: "soft" }, otherwise),
    columns: [
      {
        title: "What",
        cell: ({ name, kind }) => element("div", { class: "row" }, badge(kind, TONES[kind]), name),
      },
      { title: "Details", cell: ({ detail }) => detail },
    ],
  });
}
