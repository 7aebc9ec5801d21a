/** The exchange rates in use, and the fetched ones that wait for approval. */

import { button, toast } from "../console/actions.js";
import { areSame } from "../console/changes.js";
import { badge, card, facts, when } from "../console/layout.js";
import { countWithoutRate, withoutRateInWords } from "../console/missing_rates.js";
import { table } from "../console/table.js";
import { ApiError } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { MISSING, counted, sentence } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { empty, notice } from "../shared/states.js";
import { changedFacts } from "./differences.js";
import { previewEffect } from "./effect.js";
import { loaded } from "./loaded.js";
import { previewedDialog } from "./previewed.js";
import { loadPricing } from "./section.js";
import { timeInWords } from "./times.js";
import { listed } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Pricing } from "./section.js" */

/** @typedef {{ currency: string, rate?: string, origin?: "fetched" | "configured", held?: string }} Rate */
/**
 * @typedef {object} RateReport
 * @property {string} base
 * @property {string | null} date
 * @property {string | null} checked_at
 * @property {string | null} error
 * @property {number} held
 * @property {Rate[]} rates
 */

const NAMES = new Intl.DisplayNames("en", { type: "currency" });

/**
 * @param {Visit} visit
 * @param {string[]} currencies
 * @param {() => Promise<void>} reload
 */
function askToApprove(visit, currencies, reload) {
  async function loadHeld() {
    /** @type {RateReport} */
    const { rates } = await visit.api.get("pricing/rates");
    return rates.filter(({ currency, held }) => held && currencies.includes(currency));
  }

  async function preview() {
    const [{ section, channels }, held] = await Promise.all([loadPricing(visit.api), loadHeld()]);
    if (held.length === 0) throw new Error("this is no longer waiting for approval");

    async function commit() {
      // The route takes whatever is held by then, which a fetch may have replaced.
      if (!areSame(held, await loadHeld())) throw new ApiError(412, "the held rates have changed");
      await visit.api.post("pricing/rates/approve", {
        currencies: held.map(({ currency }) => currency),
      });
      toast("Approved. Prices follow at once.");
      await reload();
    }

    const taken = held
      .filter(({ origin }) => origin !== "configured")
      .map((each) => [each.currency, each.held]);
    const rates = {
      base: "EUR",
      values: { ...section.rates?.values, ...Object.fromEntries(taken) },
    };
    const moves = changedFacts(
      held.map((each) => [each.currency, each.rate ?? ""]),
      held.map((each) => [each.currency, each.held ?? ""]),
    );
    return {
      content: [moves, await previewEffect(visit, { ...section, rates }, [...channels.keys()])],
      commit,
    };
  }

  previewedDialog({ title: `Approve ${listed(currencies, "and")}?`, label: "Approve", preview });
}

/**
 * @param {Visit} visit
 * @param {RateReport} report
 * @param {() => Promise<void>} reload
 */
function heldCard(visit, { rates }, reload) {
  const rows = rates.filter(({ held }) => held);
  if (rows.length === 0) return null;
  const actions =
    rows.length > 1 &&
    button("Approve all", () =>
      askToApprove(
        visit,
        rows.map(({ currency }) => currency),
        reload,
      ),
    );
  return card(
    {
      title: "Waiting for approval",
      lead: "These moved unusually far. The old rates stay in use until you approve.",
      actions,
    },
    table({
      label: "Held rates",
      rows,
      columns: [
        { title: "Currency", cell: nameOf },
        { title: "In use", kind: "number", cell: ({ rate }) => rate ?? MISSING },
        { title: "Fetched", kind: "number", cell: ({ held }) => element("strong", {}, held) },
        {
          title: "Decision",
          kind: "actions",
          cell: ({ currency }) =>
            button("Approve", () => askToApprove(visit, [currency], reload), {
              look: "small",
              subject: currency,
            }),
        },
      ],
    }),
  );
}

/**
 * A warning, if the catalog or a channel is in a currency that cannot be converted.
 * @param {RateReport} report
 * @param {Pricing} pricing
 */
export function missingRates({ base, rates }, { channels, currency }) {
  const known = [
    base.toUpperCase(),
    ...rates.filter(({ rate }) => rate).map((each) => each.currency),
  ];
  const needed = new Set(
    [currency, ...[...channels.values()].map((each) => each.currency)].filter(Boolean),
  );
  const lacking = needed.size > 1 ? [...needed].filter((code) => !known.includes(code)) : [];
  return (
    lacking.length > 0 &&
    notice(
      "warning",
      `There is no rate for ${listed(lacking, "or")}. Offers that need one are not sold.`,
    )
  );
}

/** @param {Visit} visit */
function unseenOffers(visit) {
  const place = element("div", { hidden: true });
  countWithoutRate(visit.api).then((offers) => {
    if (offers > 0) place.replaceWith(notice("warning", withoutRateInWords(offers)));
  });
  return place;
}

/** @param {Rate} rate */
function nameOf({ currency }) {
  return [
    element("strong", {}, currency),
    " ",
    element("span", { class: "soft" }, NAMES.of(currency)),
  ];
}

/**
 * @param {Visit} visit
 * @param {RateReport} report
 * @param {Pricing} pricing
 * @param {() => Promise<void>} reload
 */
function rateCard(visit, report, pricing, reload) {
  async function fetchNow() {
    /** @type {RateReport & { changed: number }} */
    const { changed, held } = await visit.api.post("pricing/rates/update").finally(reload);
    toast(
      `${counted(changed, "rate")} changed${held > 0 ? `, and ${counted(held, "waits", "wait")} for approval` : ""}.`,
    );
  }

  const rows = report.rates.filter(({ rate }) => rate);
  const isFetched = Boolean(pricing.section.rates?.fetch);
  const actions = [
    isFetched && button("Fetch now", fetchNow, { symbol: "download" }),
    element(
      "a",
      { class: "button primary", href: visit.link("pricing/rates/edit") },
      icon("edit"),
      "Set rates",
    ),
  ];
  return card(
    {
      title: "Exchange rates",
      lead: "They convert feed prices into each channel's currency.",
      actions,
    },
    report.error && notice("warning", `The last fetch failed. ${sentence(report.error)}`),
    missingRates(report, pricing),
    unseenOffers(visit),
    isFetched &&
      facts([
        ["Fetched rates are of", report.date && timeInWords(report.date)],
        ["Last checked", report.checked_at ? when(report.checked_at) : "Never"],
      ]),
    table({
      label: "Exchange rates",
      rows,
      whenEmpty: empty({
        title: "No exchange rates",
        text: "You need them once a feed or a channel is in another currency.",
        symbol: "pricing",
      }),
      columns: [
        { title: "Currency", cell: nameOf },
        {
          title: "Origin",
          cell: ({ origin }) =>
            origin === "fetched" ? badge("Fetched", "info") : badge("Set by hand"),
        },
        { title: `For 1 ${report.base}`, kind: "number", cell: ({ rate }) => rate },
      ],
    }),
  );
}

/** @param {Visit} visit */
export function rateList(visit) {
  /** @type {() => Promise<[RateReport, Pricing]>} */
  const load = () => Promise.all([visit.api.get("pricing/rates"), loadPricing(visit.api)]);
  return loaded(visit, load, ([report, pricing], reload) => [
    heldCard(visit, report, reload),
    rateCard(visit, report, pricing, reload),
  ]);
}
