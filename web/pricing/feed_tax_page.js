/** The page that says which tax the feeds' prices include. */

import { button } from "../console/actions.js";
import { field, fieldRow, select } from "../console/forms.js";
import { page } from "../console/layout.js";
import { element } from "../shared/dom.js";
import { editor } from "./editor.js";
import { previewEffect } from "./effect.js";
import { loaded } from "./loaded.js";
import { picker } from "./picker.js";
import { editableRows, refuseRepeats } from "./rows.js";
import { feedTaxChannels, feedTaxes, loadPricing, storeSection } from "./section.js";
import { valuesOf } from "./suggestions.js";
import { feedTaxFacts } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Subject } from "./editor.js" */
/** @import { Pricing, Section } from "./section.js" */

/** @typedef {Pick<Section, "feed_tax_channel">} FeedTax */

/**
 * @param {Api} api
 * @param {FeedTax} setting
 * @param {Pricing} pricing
 */
function feedTaxFields(api, setting, { channels }) {
  const taxes = feedTaxes(setting);
  const forAll = taxes.find(([source]) => source === "")?.[1];

  /** @param {string} [name] */
  function group(name) {
    const values = taxes
      .filter(([source, channel]) => source && channel === name)
      .map(([source]) => source);
    const sources = picker({ label: "Sources", values, suggest: valuesOf(api, "source") });
    const channel = select([...channels.keys()], { value: name });
    return {
      content: fieldRow(sources.content, field("Include the tax of", channel)),
      name: "these sources",
      input: sources.input,
      sources,
      channel,
    };
  }

  const modes = [
    { value: "none", label: "Include no tax" },
    { value: "all", label: "All include the same tax" },
    { value: "each", label: "Differ by source" },
  ];
  const mode = select(modes, {
    value: (forAll && "all") ?? (taxes.length > 0 ? "each" : "none"),
    oninput: update,
  });
  const common = select([...channels.keys()], { value: forAll });
  const commonField = field(
    "Include the tax of",
    common,
    "That is the tax which this channel's rules give.",
  );
  const rows = editableRows(forAll ? [] : feedTaxChannels(setting).map(group));
  const adder = button("Add sources", () => rows.add(group()), { look: "small", symbol: "plus" });
  const hint = element("p", { class: "soft small" }, "The prices of other sources include no tax.");
  const bySource = element(
    "fieldset",
    { class: "stack", oninput: update },
    rows.content,
    hint,
    element("div", {}, adder),
  );

  function update() {
    commonField.hidden = mode.value !== "all";
    bySource.hidden = mode.value !== "each";
    bySource.disabled = bySource.hidden;
    refuseRepeats(rows.all().map(({ input, sources }) => [input, sources.read()]));
  }

  /** @returns {FeedTax} */
  function read() {
    const pairs = rows
      .all()
      .flatMap(({ sources, channel }) => sources.read().map((source) => [source, channel.value]));
    if (mode.value === "all") return { feed_tax_channel: common.value };
    return mode.value === "each" && pairs.length > 0
      ? { feed_tax_channel: Object.fromEntries(pairs) }
      : {};
  }

  update();
  return { content: [field("Feed prices", mode), commonField, bySource], read };
}

/** @param {Visit} visit */
export function feedTaxPage(visit) {
  /** @type {(pricing: Pricing, setting: FeedTax | undefined) => Section} */
  const sectionWith = ({ section }, setting) => ({
    ...section,
    feed_tax_channel: setting?.feed_tax_channel,
  });
  /** @type {Subject<FeedTax>} */
  const subject = {
    noun: "setting",
    home: "pricing/channels",
    blank: {},
    async load() {
      const pricing = await loadPricing(visit.api);
      return {
        pricing,
        value: { feed_tax_channel: pricing.section.feed_tax_channel },
        tag: pricing.tag,
      };
    },
    fields: (setting, pricing) => feedTaxFields(visit.api, setting, pricing),
    facts: feedTaxFacts,
    store: ({ pricing, tag }, setting) =>
      storeSection(visit.api, sectionWith(pricing, setting), tag),
    effect: ({ pricing }, setting) =>
      previewEffect(visit, sectionWith(pricing, setting), [...pricing.channels.keys()]),
  };
  return page(
    { title: "Tax in feed prices", back: { label: "Channels", href: visit.link(subject.home) } },
    loaded(visit, subject.load, (stored) => editor(visit, subject, stored)),
  );
}
