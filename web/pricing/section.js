/** The stored rates, channels and rules, and what each channel inherits. */

import { hasMembers } from "../console/changes.js";
import { unlessMissing } from "../shared/api.js";
import { listOf, readExactly, textOf } from "./exact.js";

/** @import { Api } from "../shared/api.js" */
/** @import { Scalar } from "./exact.js" */

/** @typedef {"discount" | "price" | "markup" | "tax" | "deny" | "allow"} RuleType */
/** @typedef {Record<string, Scalar | Scalar[]>} Match */
/**
 * @typedef {object} Rule
 * @property {Scalar} id
 * @property {RuleType} type
 * @property {Scalar} [description]
 * @property {Scalar | Scalar[]} [channels]
 * @property {Match} [match]
 * @property {Scalar} [percent]
 * @property {Scalar} [amount]
 * @property {boolean} [discountable]
 * @property {Scalar | number} [priority]
 * @property {string} [starts]
 * @property {string} [ends]
 */
/**
 * @typedef {object} ChannelSettings
 * @property {Scalar} [extends]
 * @property {string} [currency]
 * @property {Scalar | number} [decimals]
 * @property {boolean} [public]
 * @property {boolean} [tax_included]
 * @property {string} [time_zone]
 * @property {{ step: Scalar, remainder?: Scalar }} [ending]
 * @property {Scalar} [min_price]
 * @property {unknown} [deliver]
 */
/** @typedef {{ base: string, values?: Record<string, Scalar>, fetch?: unknown }} Rates */
/**
 * @typedef {object} Section
 * @property {Rates} [rates]
 * @property {Scalar | Record<string, Scalar>} [feed_tax_channel]
 * @property {Record<string, ChannelSettings>} [channels]
 * @property {Rule[]} [rules]
 */
/**
 * @typedef {object} Channel
 * @property {string} name
 * @property {ChannelSettings | undefined} own Nothing for a default channel that is not declared.
 * @property {ChannelSettings} settings With those that it inherits.
 * @property {string[]} lineage Its name, its parent's and so on.
 * @property {string} currency
 * @property {string} zone
 * @property {Set<string>} zones Its own, and those of the channels that extend it.
 */
/**
 * @typedef {object} Pricing
 * @property {Section} section
 * @property {string} tag The section's ETag.
 * @property {string} currency The catalog's, or empty while it has no offers.
 * @property {Rule[]} rules
 * @property {Map<string, Channel>} channels
 * @property {string[]} zones Of all channels.
 */

export const DEFAULT_CHANNEL = "default";

/**
 * @param {Section} section
 * @param {string} catalogCurrency
 */
function resolveChannels(section, catalogCurrency) {
  const declared = new Map(Object.entries(section.channels ?? {}));
  /** @type {Map<string, Channel>} */
  const channels = new Map();
  for (const name of new Set([DEFAULT_CHANNEL, ...declared.keys()])) {
    /** @type {string[]} */
    const lineage = [];
    for (let at = name; at && !lineage.includes(at); at = textOf(declared.get(at)?.extends))
      lineage.push(at);
    const given = lineage.toReversed().flatMap((each) => Object.entries(declared.get(each) ?? {}));
    /** @type {ChannelSettings} */
    const settings = Object.fromEntries(given.filter(([, value]) => value !== null));
    const currency = (settings.currency ?? catalogCurrency).toUpperCase();
    const zone = settings.time_zone ?? "UTC";
    channels.set(name, {
      name,
      own: declared.get(name),
      settings,
      lineage,
      currency,
      zone,
      zones: new Set(),
    });
  }
  for (const { lineage, zone } of channels.values()) {
    for (const name of lineage) channels.get(name)?.zones.add(zone);
  }
  return channels;
}

/**
 * @param {Section} section
 * @param {string} currency
 * @param {string} tag
 * @returns {Pricing}
 */
export function pricingOf(section, currency, tag = "") {
  const channels = resolveChannels(section, currency);
  const zones = [...new Set([...channels.values()].map(({ zone }) => zone))];
  return { section, tag, currency, rules: section.rules ?? [], channels, zones };
}

/** @param {Api} api */
export async function loadPricing(api) {
  // A catalog can have rules before it has offers, and so a status.
  const [reply, status] = await Promise.all([
    api.send("GET", "pricing"),
    api.get("status").catch(unlessMissing),
  ]);
  return pricingOf(
    await readExactly(reply),
    status?.currency ?? "",
    reply.headers.get("ETag") ?? "",
  );
}

/**
 * @param {Api} api
 * @param {Section} section
 * @param {string} tag Of the one that it replaces.
 */
export function storeSection(api, section, tag) {
  return api.send("PUT", "pricing", { body: section, headers: { "If-Match": tag } });
}

/**
 * @param {Rule} rule
 * @param {Channel} channel
 */
export function appliesTo(rule, channel) {
  const named = listOf(rule.channels);
  return named.length === 0 || named.some((name) => channel.lineage.includes(name));
}

/**
 * The time zones of the channels that it applies to.
 * @param {Rule} rule
 * @param {Pricing} pricing
 */
export function zonesOf(rule, { channels, zones }) {
  const named = listOf(rule.channels).flatMap((name) => [...(channels.get(name)?.zones ?? [])]);
  return named.length > 0 ? [...new Set(named)] : zones;
}

/**
 * For each source, the channel whose tax its prices include. The source "" stands for all.
 * @param {Section} section
 * @returns {[source: string, channel: string][]}
 */
export function feedTaxes({ feed_tax_channel: given }) {
  const bySource = /** @type {Record<string, Scalar>} */ (
    hasMembers(given) ? given : { "": given }
  );
  return Object.entries(bySource).flatMap(([source, name]) =>
    textOf(name) ? [[source, textOf(name)]] : [],
  );
}

/** @param {Section} section */
export function feedTaxChannels(section) {
  return [...new Set(feedTaxes(section).map(([, channel]) => channel))];
}
