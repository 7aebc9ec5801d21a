/** The page on which a channel is made, changed or deleted. */

import { checkbox, field, fieldGroup, fieldRow, select, textInput } from "../console/forms.js";
import { page } from "../console/layout.js";
import { ApiError } from "../shared/api.js";
import { notice } from "../shared/states.js";
import { editor } from "./editor.js";
import { previewEffect } from "./effect.js";
import { listOf, textOf, typed } from "./exact.js";
import { loaded, missing } from "./loaded.js";
import { missingRates } from "./rate_list.js";
import {
  DEFAULT_CHANNEL,
  feedTaxChannels,
  loadPricing,
  pricingOf,
  storeSection,
} from "./section.js";
import { currencyOptions, offerNames } from "./suggestions.js";
import { channelFacts, listed } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Stored, Subject } from "./editor.js" */
/** @import { Scalar } from "./exact.js" */
/** @import { ChannelSettings, Pricing } from "./section.js" */

/** @typedef {ChannelSettings & { name: string }} Named */

const UNDECLARED =
  "This channel passes the feed's prices on as they are. Once you save it, it treats tax as any other channel does.";
const DELIVERED = "This channel also sends its prices to another system. That stays as it is.";

/**
 * @param {Named} channel
 * @param {Pricing} pricing
 */
function controlsOf(channel, { channels }) {
  const parents = [...channels.values()]
    .filter(({ lineage }) => !lineage.includes(channel.name))
    .map(({ name }) => name);
  const unset = { value: "", label: "" };
  const taxes = [
    unset,
    { value: "true", label: "Included in prices" },
    { value: "false", label: "Not included" },
  ];
  /** @type {(name: string, value: Scalar | undefined) => HTMLInputElement} */
  const amount = (name, value) => textInput({ name, inputmode: "decimal", value: textOf(value) });
  return {
    name: textInput({
      name: "name",
      required: true,
      pattern: "[a-z0-9_\\-]+",
      title: "Small letters, digits, - and _",
      value: channel.name,
    }),
    parent: select(
      [
        { value: "", label: "No other channel" },
        ...new Set([...parents, ...listOf(channel.extends)]),
      ],
      { name: "extends", value: textOf(channel.extends) },
    ),
    currency: select([unset, ...currencyOptions(textOf(channel.currency))], {
      name: "currency",
      value: textOf(channel.currency),
    }),
    decimals: select([unset, "0", "1", "2", "3", "4"], {
      name: "decimals",
      value: textOf(channel.decimals),
    }),
    tax: select(taxes, { name: "tax_included", value: textOf(channel.tax_included) }),
    zone: textInput({ name: "time_zone", value: channel.time_zone }),
    isPublic: checkbox({ checked: channel.public === true }),
    step: amount("ending.step", channel.ending?.step),
    remainder: amount("ending.remainder", channel.ending?.remainder),
    least: amount("min_price", channel.min_price),
  };
}

/**
 * Each control says what it means when it is left empty.
 * @param {ReturnType<typeof controlsOf>} controls
 * @param {Pricing} pricing
 */
function showInherited(
  { name, parent, currency, decimals, tax, zone, step, remainder, least },
  pricing,
) {
  const base = pricing.channels.get(parent.value);
  const noCurrency = name.value === DEFAULT_CHANNEL ? "The catalog's" : "Choose one";
  currency.options[0].text = base ? `${base.currency}, as ${base.name}` : noCurrency;
  decimals.options[0].text = base ? `As ${base.name}` : "As usual for the currency";
  tax.options[0].text = base ? `As ${base.name}` : "Included, as usual";
  zone.placeholder = base?.zone ?? "UTC";
  step.placeholder = textOf(base?.settings.ending?.step);
  step.required = remainder.value !== "";
  remainder.placeholder = step.value ? "" : textOf(base?.settings.ending?.remainder);
  least.placeholder = textOf(base?.settings.min_price);
}

/**
 * @param {Named} channel
 * @param {Pricing} pricing
 * @param {boolean} isNew
 */
function channelFields(channel, pricing, isNew) {
  const controls = controlsOf(channel, pricing);
  const { name, parent, currency, decimals, tax, zone, isPublic, step, remainder, least } =
    controls;
  const isDefault = channel.name === DEFAULT_CHANNEL;
  for (const control of [parent, step, remainder])
    control.addEventListener("input", () => showInherited(controls, pricing));
  showInherited(controls, pricing);

  const content = [
    isDefault && !pricing.channels.get(DEFAULT_CHANNEL)?.own && notice("info", UNDECLARED),
    Boolean(channel.deliver) && notice("info", DELIVERED),
    isNew && field("Name", name, "Small letters, digits, - and _. It cannot be changed later."),
    field(
      "Based on",
      parent,
      "It then has that channel's rules, and its settings where these are empty.",
    ),
    fieldRow(field("Currency", currency), field("Decimals", decimals)),
    fieldRow(field("Tax", tax), field("Time zone", zone, "Campaigns start and end by it.")),
    offerNames(zone, () => Intl.supportedValuesOf("timeZone")),
    !isDefault &&
      field(
        "Public",
        isPublic,
        "Anybody may see its prices. Otherwise it takes a key that names the channel.",
      ),
    fieldGroup(
      "Price endings and limits",
      fieldRow(
        field("Round up in steps of", step, "10 turns 123 into 130."),
        field("Plus", remainder, "Steps of 1 plus 0.99 give 12.99."),
      ),
      field("Lowest price", least, "No discount goes below it."),
    ),
  ];

  /** @returns {Named} */
  const read = () => ({
    name: name.value,
    extends: typed(parent),
    currency: typed(currency),
    decimals: decimals.value ? Number(decimals.value) : undefined,
    public: isPublic.checked || undefined,
    tax_included: tax.value ? tax.value === "true" : undefined,
    time_zone: typed(zone),
    ending:
      typed(step) || typed(remainder)
        ? { step: step.value.trim(), remainder: typed(remainder) }
        : undefined,
    min_price: typed(least),
  });
  return { content, read };
}

/**
 * @param {Pricing} pricing
 * @param {string} name
 */
function refuseIfUsed({ rules, channels, section }, name) {
  const naming = rules.filter((rule) => listOf(rule.channels).includes(name));
  const heirs = [...channels.values()].filter(({ lineage }) => lineage[1] === name);
  const users = [
    ...naming.map(({ id }) => `the rule ${textOf(id)}`),
    ...heirs.map((heir) => `the channel ${heir.name}`),
    ...(feedTaxChannels(section).includes(name) ? ["the tax in feed prices"] : []),
  ];
  if (users.length > 0)
    throw new Error(`this channel is still used by ${listed(users, "and")}; change that first`);
  if (channels.get(name)?.own?.deliver)
    throw new Error(
      "this channel sends its prices to another system, so only your technical team can remove it",
    );
}

/**
 * @param {Stored<Named>} stored
 * @param {Named | undefined} channel
 */
function sectionWith({ pricing, value: old }, channel) {
  const { name, ...settings } = channel ?? old ?? { name: "" };
  const channels = new Map(Object.entries(pricing.section.channels ?? {}));
  if (!old && channels.has(name))
    throw new ApiError(409, "another channel has this name; choose another", "name");
  if (!channel && name !== DEFAULT_CHANNEL) refuseIfUsed(pricing, name);
  if (channel) channels.set(name, settings);
  else channels.delete(name);
  return { ...pricing.section, channels: Object.fromEntries(channels) };
}

/**
 * The channel and those based on it, and all others if feed prices include the tax of one of them.
 * @param {Pricing} pricing
 * @param {string} name
 */
function affectedChannels({ channels, section }, name) {
  const heirs = [...channels.values()]
    .filter(({ lineage }) => lineage.includes(name))
    .map((each) => each.name);
  const reachesAll = feedTaxChannels(section).some((each) => heirs.includes(each));
  return [...new Set([name, ...heirs, ...(reachesAll ? channels.keys() : [])])];
}

/**
 * @param {Visit} visit
 * @param {string} [name] Without one, the channel is new.
 */
export function channelPage(visit, name) {
  /** @type {Subject<Named>} */
  const subject = {
    noun: "channel",
    home: "pricing/channels",
    blank: { name: name ?? "" },
    isDeletable: true,
    async load() {
      const pricing = await loadPricing(visit.api);
      const own = pricing.channels.get(name ?? "")?.own;
      return { pricing, value: own && { ...own, name: name ?? "" }, tag: pricing.tag };
    },
    fields: (channel, pricing) => channelFields(channel, pricing, name === undefined),
    facts: channelFacts,
    store: (stored, channel) => storeSection(visit.api, sectionWith(stored, channel), stored.tag),
    async effect(stored, channel) {
      const section = sectionWith(stored, channel);
      const affected = affectedChannels(stored.pricing, name ?? channel?.name ?? "");
      const [effect, rates] = await Promise.all([
        previewEffect(visit, section, affected),
        visit.api.get("pricing/rates"),
      ]);
      return [effect, missingRates(rates, pricingOf(section, stored.pricing.currency))];
    },
  };
  return page(
    { title: name ?? "New channel", back: { label: "Channels", href: visit.link(subject.home) } },
    loaded(visit, subject.load, (stored) =>
      name === undefined || stored.pricing.channels.has(name)
        ? editor(visit, subject, stored)
        : missing("channel"),
    ),
  );
}
