/** Why an offer has its price: each step, and each rule that won or lost. */

import { field, fieldRow, select } from "../console/forms.js";
import { badge, card, stats } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { MISSING, money, sentence } from "../shared/format.js";
import { deferred, empty } from "../shared/states.js";
import { textOf } from "./exact.js";
import { loaded } from "./loaded.js";
import { offerFinder, offerLine } from "./offer_finder.js";
import { DEFAULT_CHANNEL, loadPricing } from "./section.js";
import { splitTime, timeInWords } from "./times.js";
import { effectOf } from "./wording.js";

/** @import { Tone } from "../console/layout.js" */
/** @import { Visit } from "../console/sections.js" */
/** @import { Offer } from "./offer_finder.js" */
/** @import { Pricing } from "./section.js" */

/** @typedef {{ step: string, text: string, value: string | null }} Step */
/** @typedef {{ id: string | null, type: string, outcome: string, reason: string | null }} Verdict */
/**
 * @typedef {object} Explanation
 * @property {string} channel
 * @property {string} currency
 * @property {string} at
 * @property {boolean} sold
 * @property {string | null} price
 * @property {string | null} regular_price
 * @property {Step[]} steps
 * @property {Verdict[]} rules
 */

/** @type {Record<string, string>} */
const STEPS = {
  eligibility: "Is it sold?",
  feed: "Feed price",
  feed_tax: "Feed's tax",
  rate: "Exchange rate",
  markup: "Markup",
  tax: "Tax",
  rounding: "Rounding",
  ending: "Price ending",
  price: "Set price",
  discount: "Discount",
};

/** @type {Record<string, [string, Tone]>} */
const OUTCOMES = {
  won: ["Applied", "good"],
  lost: ["Lost", "warning"],
  not_in_force: ["Not running", "plain"],
};

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/the bulk price/, "the uploaded fixed price"],
  [/a bulk price$/, "an uploaded fixed price"],
  [/add it under pricing\.rates$/, "add it under Rates"],
  [/matches on id$/, "names this very offer"],
  [/matches on group_id$/, "names its product group"],
  [/matches on brand$/, "names its brand"],
  [/matches on more keys$/, "has more conditions"],
  [/has a lower id$/, "ties with it, and comes first by name"],
  [/is not discountable$/, "is not open to discounts"],
  [
    /has allow rules, and none in force matches$/,
    "has “Sell only” rules, and none that is running takes this offer",
  ],
  [/, since it would pass 10\^14$/, ""],
  [/^rounded half up$/, "rounded once, with halves going up"],
];

/**
 * @param {string} text
 * @param {string | undefined} zone
 */
function plainly(text, zone) {
  const reworded = REWORDINGS.reduce(
    (words, [pattern, plain]) => words.replace(pattern, plain),
    text,
  );
  return sentence(
    reworded.replace(/(?<=runs from |ran until )\S+$/, (time) => timeInWords(time, zone)),
  );
}

/**
 * @param {Explanation} explanation
 * @param {Offer} offer
 * @param {string | undefined} zone
 */
function stepTable({ steps, currency }, offer, zone) {
  /** @param {Step} step */
  const soFar = ({ step, value }) =>
    value === null ? "" : money(value, step.startsWith("feed") ? offer.currency : currency);
  return table({
    label: "Steps",
    rows: steps,
    columns: [
      {
        title: "Step",
        cell: ({ step, text }) => [
          element("strong", {}, STEPS[step] ?? step),
          element("p", { class: "soft" }, plainly(text, zone)),
        ],
      },
      { title: "Price so far", kind: "number", cell: soFar },
    ],
  });
}

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 * @param {Verdict[]} verdicts
 * @param {string | undefined} zone
 */
function verdictTable(visit, pricing, verdicts, zone) {
  const rules = new Map(pricing.rules.map((rule) => [textOf(rule.id), rule]));

  /** @param {Verdict} verdict */
  function nameOf({ id, type }) {
    if (id === null)
      return element("a", { href: visit.link("pricing/fixed-prices") }, "An uploaded fixed price");
    const rule = rules.get(id);
    const effect =
      type === "feed_tax"
        ? "Gives the tax that the feed's price includes"
        : rule && effectOf(rule, pricing);
    return [
      element("a", { href: visit.link(route`pricing/rules/${id}`) }, id),
      element("p", { class: "soft" }, effect),
    ];
  }

  return table({
    label: "Rules that match",
    rows: Object.keys(OUTCOMES).flatMap((wanted) =>
      verdicts.filter(({ outcome }) => outcome === wanted),
    ),
    whenEmpty: element("p", { class: "soft" }, "No rule of this channel matches the offer."),
    columns: [
      { title: "Rule", cell: nameOf },
      {
        title: "Outcome",
        cell: ({ outcome, reason }) => [
          badge(...OUTCOMES[outcome]),
          reason && element("p", { class: "soft" }, plainly(reason, zone)),
        ],
      },
    ],
  });
}

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 * @param {Offer} offer
 * @param {Explanation} explanation
 */
function explained(visit, pricing, offer, explanation) {
  const { channel, currency, sold, price, regular_price: regular, at } = explanation;
  const zone = pricing.channels.get(channel)?.zone;
  const figures = stats([
    {
      label: `Price on ${channel}`,
      value: sold ? money(price, currency) : "Not sold",
      note: `${timeInWords(at, zone).replace(/(:\d\d):\d\d$/, "$1")} (${zone})`,
    },
    { label: "Before discounts", value: sold ? money(regular, currency) : MISSING },
  ]);
  return [
    card(null, offerLine(offer), figures),
    element(
      "div",
      { class: "columns why-columns" },
      card({ title: "How the price is made" }, stepTable(explanation, offer, zone)),
      card(
        { title: "Rules that match this offer" },
        verdictTable(visit, pricing, explanation.rules, zone),
      ),
    ),
  ];
}

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 */
function enquiry(visit, pricing) {
  const { api, query } = visit;
  const wanted = query.get("channel") || DEFAULT_CHANNEL;
  const time = splitTime(query.get("at"));
  const channel = select([...new Set([...pricing.channels.keys(), wanted])], {
    value: wanted,
    onchange: draw,
  });
  const at = element("input", {
    type: "datetime-local",
    max: "9999-12-31T23:59",
    value: time.day && `${time.day}T${time.clock || "00:00"}`,
    onchange: draw,
  });
  const answer = element("div", {
    class: "stack",
    role: "group",
    "aria-label": "Explanation",
    tabindex: -1,
  });
  let chosen = { source: query.get("source") ?? "", id: query.get("id") ?? "" };

  function draw() {
    const { source, id } = chosen;
    const asked = { channel: channel.value, at: at.value };
    /** @type {() => Promise<[Offer, Explanation]>} */
    const load = () =>
      Promise.all([
        api.get(route`offers/${source}/${id}`),
        api.get(route`prices/${source}/${id}`, asked),
      ]);
    const invitation = empty({
      title: "Choose an offer",
      text: "You will see each step from its feed price to what a shopper pays.",
      symbol: "search",
    });
    visit.remember({ source, id, ...asked });
    fill(
      answer,
      source && id
        ? deferred(load, ([offer, explanation]) => explained(visit, pricing, offer, explanation))
        : card(null, invitation),
    );
  }

  const [finder, results] = offerFinder(api, (offer) => {
    chosen = offer;
    draw();
    answer.focus();
  });
  draw();
  return [
    card(
      null,
      fieldRow(
        finder,
        field("Channel", channel),
        field("Time", at, "On the channel's clock. Empty means now."),
      ),
      results,
    ),
    answer,
  ];
}

/** @param {Visit} visit */
export function why(visit) {
  return loaded(
    visit,
    () => loadPricing(visit.api),
    (pricing) => enquiry(visit, pricing),
  );
}
