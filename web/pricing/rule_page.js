/** The page on which a rule is made, changed or deleted. */

import { page } from "../console/layout.js";
import { ApiError, queryString, route } from "../shared/api.js";
import { editor } from "./editor.js";
import { NOW, previewEffect } from "./effect.js";
import { listOf, readExactly, textOf } from "./exact.js";
import { loaded, missing } from "./loaded.js";
import { ruleFields } from "./rule_fields.js";
import { appliesTo, loadPricing, storeSection, zonesOf } from "./section.js";
import { addDays, afterEnd, hasCome, splitTime, timeInWords } from "./times.js";
import { ruleFacts, ruleSentence } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Stored, Subject } from "./editor.js" */
/** @import { Occasion } from "./effect.js" */
/** @import { Pricing, Rule } from "./section.js" */

const CAMPAIGN_DAYS = 7;
// A browser resolves these in a path, so such a rule is stored with the whole section.
const DOTS = /^\.\.?$/;

/**
 * @param {Api} api
 * @param {string | undefined} id
 * @returns {Promise<Stored<Rule>>}
 */
async function loadRule(api, id) {
  const pricing = await loadPricing(api);
  const value = pricing.rules.find((rule) => textOf(rule.id) === id);
  if (!id || !value || DOTS.test(id)) return { pricing, value, tag: pricing.tag };
  const reply = await api.send("GET", route`pricing/rules/${id}`);
  return { pricing, value: await readExactly(reply), tag: reply.headers.get("ETag") ?? "" };
}

/**
 * @param {Stored<Rule>} stored
 * @param {Rule | undefined} rule
 */
function sectionWith({ pricing, value: old }, rule) {
  const place = pricing.rules.findIndex(({ id }) => textOf(id) === textOf((old ?? rule)?.id));
  if (!old && place >= 0)
    throw new ApiError(409, "another rule has this name; choose another", "id");
  const rules = pricing.rules.toSpliced(
    place >= 0 ? place : pricing.rules.length,
    1,
    ...(rule ? [rule] : []),
  );
  return { ...pricing.section, rules };
}

/**
 * @param {Api} api
 * @param {Stored<Rule>} stored
 * @param {Rule | undefined} rule
 */
function storeRule(api, stored, rule) {
  const id = textOf((stored.value ?? rule)?.id);
  if (DOTS.test(id)) return storeSection(api, sectionWith(stored, rule), stored.tag);
  const [condition, tag] = stored.value ? ["If-Match", stored.tag] : ["If-None-Match", "*"];
  return api.send(rule ? "PUT" : "DELETE", route`pricing/rules/${id}`, {
    body: rule,
    headers: { [condition]: tag },
  });
}

/**
 * Now, and each time to come at which the two versions may begin to differ.
 * @param {Pricing} pricing
 * @param {Rule | undefined} old
 * @param {Rule | undefined} rule
 */
function occasionsOf(pricing, old, rule) {
  /** @type {Map<string, Occasion>} */
  const found = new Map();

  /** @type {(version: Rule, at: string, words: string) => void} */
  function add(version, at, words) {
    const isToCome = zonesOf(version, pricing).some((zone) => !hasCome(at, zone));
    if (isToCome) found.set(at, { at, label: `${words} (${timeInWords(at)})` });
  }

  if (old?.starts) add(old, old.starts, "When it would have started");
  if (rule?.starts) add(rule, rule.starts, "When it starts");
  if (old && rule && old.ends !== rule.ends) {
    if (old.ends) add(old, afterEnd(old.ends), "After its former end");
    if (rule.ends) add(rule, afterEnd(rule.ends), "After its new end");
  }
  return [NOW, ...[...found.keys()].sort().flatMap((at) => found.get(at) ?? [])];
}

/**
 * The named channels come first. A tax can reach all others, as the tax that feed prices include.
 * @param {Pricing} pricing
 * @param {Rule[]} versions
 */
function affectedChannels({ channels, section }, versions) {
  const named = versions
    .flatMap((rule) => listOf(rule.channels))
    .filter((name) => channels.has(name));
  const reached = [...channels.values()].filter((channel) =>
    versions.some(
      (rule) => appliesTo(rule, channel) || (rule.type === "tax" && section.feed_tax_channel),
    ),
  );
  return [...new Set([...named, ...reached.map(({ name }) => name)])];
}

/**
 * @param {Visit} visit
 * @param {string} [id] Without one, the rule is new, and the address may have its start and channel.
 */
export function rulePage(visit, id) {
  const { api, query } = visit;
  const back = query.has("month")
    ? { label: "Calendar", place: "pricing/calendar" }
    : { label: "Rules", place: "pricing" };
  const starts = splitTime(query.get("starts")).day || undefined;
  const homeQuery = { month: query.get("month"), channel: query.get("channel") };

  /** @type {Subject<Rule>} */
  const subject = {
    noun: "rule",
    home: back.place + queryString(homeQuery),
    blank: {
      id: "",
      type: "discount",
      starts,
      ends: starts && addDays(starts, CAMPAIGN_DAYS - 1),
      channels: query.getAll("channel"),
    },
    isDeletable: true,
    load: () => loadRule(api, id),
    fields: (rule, pricing) => ruleFields(api, rule, pricing, id === undefined),
    facts: ruleFacts,
    sentence: ruleSentence,
    store: (stored, rule) => storeRule(api, stored, rule),
    effect(stored, rule) {
      const channels = affectedChannels(stored.pricing, [stored.value ?? [], rule ?? []].flat());
      return previewEffect(
        visit,
        sectionWith(stored, rule),
        channels,
        occasionsOf(stored.pricing, stored.value, rule),
      );
    },
  };
  return page(
    {
      title: id ?? (starts ? "New campaign" : "New rule"),
      back: { label: back.label, href: visit.link(subject.home) },
    },
    loaded(visit, subject.load, (stored) =>
      id === undefined || stored.value ? editor(visit, subject, stored) : missing("rule"),
    ),
  );
}
