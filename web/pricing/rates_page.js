/** The page on which exchange rates are set by hand. */

import { button } from "../console/actions.js";
import { field, fieldRow, select, textInput } from "../console/forms.js";
import { page } from "../console/layout.js";
import { element } from "../shared/dom.js";
import { editor } from "./editor.js";
import { previewEffect } from "./effect.js";
import { loaded } from "./loaded.js";
import { editableRows, refuseRepeats } from "./rows.js";
import { loadPricing, storeSection } from "./section.js";
import { currencyOptions } from "./suggestions.js";
import { rateFacts, valueFacts } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Subject } from "./editor.js" */
/** @import { Rates } from "./section.js" */

/** @param {[string, string]} rate */
function rateRow([code, value]) {
  const currency = select([{ value: "", label: "Choose one" }, ...currencyOptions(code)], {
    required: true,
    value: code,
  });
  const rate = textInput({ required: true, inputmode: "decimal", value });
  const rateField = field("Rate", rate);
  return {
    content: fieldRow(field("Currency", currency), rateField),
    name: `the rate ${code}`.trim(),
    input: currency,
    rate,
    rateField,
  };
}

/** @param {Rates} rates */
function rateFields(rates) {
  const base = select(currencyOptions(rates.base), {
    name: "base",
    value: rates.base,
    disabled: Boolean(rates.fetch),
    oninput: update,
  });
  const rows = editableRows(valueFacts(rates.values).map(rateRow));
  const hint = rates.fetch
    ? "Fetched rates are in euros. A rate that you set here wins over the fetched one."
    : "Changing it does not convert the rates below.";

  function update() {
    refuseRepeats(rows.all().map(({ input }) => [input, [input.value]]));
    for (const { input, rate, rateField } of rows.all()) {
      rate.name = `values.${input.value}`;
      rateField
        .querySelector("label")
        ?.replaceChildren(`${input.value || "Units"} for 1 ${base.value}`);
    }
  }

  rows.content.addEventListener("input", update);
  update();
  const adder = button("Add a rate", () => rows.add(rateRow(["", ""])), {
    look: "small",
    symbol: "plus",
  });
  return {
    content: [field("Base currency", base, hint), rows.content, element("div", {}, adder)],
    read: () => ({
      base: base.value,
      values: Object.fromEntries(
        rows.all().map(({ input, rate }) => [input.value, rate.value.trim()]),
      ),
    }),
  };
}

/** @param {Visit} visit */
export function ratesPage(visit) {
  /** @type {Subject<Rates>} */
  const subject = {
    noun: "rates",
    home: "pricing/rates",
    blank: { base: "EUR" },
    async load() {
      const pricing = await loadPricing(visit.api);
      return { pricing, value: pricing.section.rates ?? subject.blank, tag: pricing.tag };
    },
    fields: rateFields,
    facts: rateFacts,
    store: ({ pricing, tag }, rates) => storeSection(visit.api, { ...pricing.section, rates }, tag),
    effect: ({ pricing }, rates) =>
      previewEffect(visit, { ...pricing.section, rates }, [...pricing.channels.keys()]),
  };
  return page(
    { title: "Set exchange rates", back: { label: "Rates", href: visit.link(subject.home) } },
    loaded(visit, subject.load, (stored) => editor(visit, subject, stored)),
  );
}
