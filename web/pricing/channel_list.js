/** The channels, each with what it inherits, and the tax that feed prices include. */

import { field, textInput } from "../console/forms.js";
import { badge, card, facts } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { MISSING, counted } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { empty } from "../shared/states.js";
import { loaded } from "./loaded.js";
import { DEFAULT_CHANNEL, loadPricing } from "./section.js";
import { endingOf, feedTaxFacts } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Channel, Pricing } from "./section.js" */

const FEW = 12;

/** @param {Channel} channel */
function taxOf({ own, settings }) {
  if (!own) return "As in the feed";
  return settings.tax_included === false ? "Not included" : "Included";
}

/**
 * @param {Visit} visit
 * @param {Channel[]} rows
 */
function channelTable(visit, rows) {
  /** @param {Channel} channel */
  const nameOf = ({ name, lineage }) => [
    element("a", { href: visit.link(route`pricing/channels/${name}`) }, name),
    lineage.length > 1 && element("p", { class: "soft small" }, `Based on ${lineage[1]}`),
  ];
  return table({
    label: "Channels",
    rows,
    whenEmpty: empty({ title: "No channel matches", symbol: "search" }),
    columns: [
      { title: "Channel", cell: nameOf },
      { title: "Currency", cell: ({ currency }) => currency || MISSING },
      { title: "Tax", cell: taxOf },
      { title: "Price ending", cell: ({ settings }) => endingOf(settings) || MISSING },
      { title: "Time zone", cell: ({ zone }) => zone },
      {
        title: "Access",
        cell: ({ name, own }) =>
          own?.public || name === DEFAULT_CHANNEL ? badge("Public", "good") : badge("Needs a key"),
      },
      {
        title: "Rules",
        kind: "actions",
        cell: ({ name }) =>
          element(
            "a",
            { href: visit.link("pricing", { channel: name }), "aria-label": `Rules of ${name}` },
            "Rules",
          ),
      },
    ],
  });
}

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 */
function channelCard(visit, pricing) {
  const all = [...pricing.channels.values()];
  const results = element("div", {}, channelTable(visit, all));
  const words = textInput({
    type: "search",
    oninput: () =>
      fill(
        results,
        channelTable(
          visit,
          all.filter(({ name }) => name.includes(words.value.trim().toLowerCase())),
        ),
      ),
  });
  const actions = element(
    "a",
    { class: "button primary", href: visit.link("pricing/new-channel") },
    icon("plus"),
    "New channel",
  );
  return card(
    {
      title: "Channels",
      lead: "A channel is a country, a shop or a customer with prices of its own.",
      actions,
    },
    all.length > FEW && field("Find a channel", words),
    results,
  );
}

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 */
function feedTaxCard(visit, { section }) {
  const taxed = feedTaxFacts(section);
  const lead =
    taxed.length > 0
      ? "This tax is taken out before a channel adds its own."
      : "Feed prices are taken to be without tax.";
  const actions = element(
    "a",
    {
      class: "button",
      href: visit.link("pricing/feed-tax"),
      "aria-label": "Change the tax in feed prices",
    },
    icon("edit"),
    "Change",
  );
  return card(
    { title: "Tax in feed prices", lead, actions },
    taxed.length > 0 &&
      facts(taxed.slice(0, FEW).map(([source, tax]) => [source, `Prices include ${tax}`])),
    taxed.length > FEW &&
      element("p", { class: "soft" }, `And ${counted(taxed.length - FEW, "more source")}.`),
  );
}

/** @param {Visit} visit */
export function channelList(visit) {
  return loaded(
    visit,
    () => loadPricing(visit.api),
    (pricing) => [channelCard(visit, pricing), feedTaxCard(visit, pricing)],
  );
}
