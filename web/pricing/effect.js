/** What a change would do to the prices, channel by channel. */

import { badge } from "../console/layout.js";
import { table } from "../console/table.js";
import { unlessMissing } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { count, counted, money } from "../shared/format.js";
import { deferred, notice } from "../shared/states.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { Section } from "./section.js" */

/**
 * @typedef {object} Example
 * @property {string} source
 * @property {string} id
 * @property {string | null} before
 * @property {string | null} after
 * @property {string | null} [percent]
 * @property {string} [reason] Why it is sold on one side only.
 */
/** @typedef {{ count: number, reasons: Record<string, number>, examples: Example[] }} Absences */
/**
 * @typedef {object} ChannelEffect
 * @property {string} channel
 * @property {string} currency
 * @property {string} [currency_before]
 * @property {number} offers
 * @property {number} changed
 * @property {number} only_regular_changed
 * @property {number} up
 * @property {number} down
 * @property {Example[]} largest
 * @property {Absences} disappear
 * @property {Absences} appear
 */
/** @typedef {{ label: string, at?: string }} Occasion */

// The work grows with offers times channels.
const MOST_CHANNELS = 100;
const MOST_EXAMPLES = 5;

/** @type {Occasion} */
export const NOW = { label: "Now" };

/**
 * With their titles, and without those that would read the same, as a shirt's sizes do.
 * @param {Example[]} examples
 * @param {Map<string, string | undefined>} titles
 */
function distinct(examples, titles) {
  const titled = examples.map((each) => ({
    ...each,
    title: titles.get(`${each.source}/${each.id}`) ?? each.id,
  }));
  return [
    ...new Map(titled.map((each) => [`${each.before} ${each.after} ${each.title}`, each])).values(),
  ];
}

/**
 * @param {Visit} visit
 * @param {ChannelEffect} effect
 * @param {string | undefined} at
 */
function exampleTable(visit, effect, at) {
  const { channel, currency, currency_before: currencyBefore = currency } = effect;
  const lists = [effect.largest, effect.disappear.examples, effect.appear.examples];
  /** @type {(row: Example, amount: string | null, unit: string) => string} */
  const price = (row, amount, unit) =>
    amount === null && row.reason ? "not sold" : money(amount, unit);

  async function loadRows() {
    const ids = lists.flat().map(({ source, id }) => `${source}/${id}`);
    /** @type {{ offers: { asked: string, title?: string }[] }} */
    const { offers } = await visit.api.post(
      "offers/lookup",
      { ids, fields: ["title"] },
      visit.signal,
    );
    const titles = new Map(offers.map(({ asked, title }) => [asked, title]));
    return lists.flatMap((examples) => distinct(examples, titles).slice(0, MOST_EXAMPLES));
  }

  if (lists.flat().length === 0)
    return element("p", { class: "soft" }, "What shoppers pay stays the same.");
  return deferred(loadRows, (rows) =>
    table({
      label: `Examples on ${channel}, ${at ?? "now"}`,
      rows,
      columns: [
        { title: "Largest changes", cell: ({ title }) => title },
        { title: "Before", kind: "number", cell: (row) => price(row, row.before, currencyBefore) },
        {
          title: "After",
          kind: "number",
          cell: (row) => [
            element("strong", {}, price(row, row.after, currency)),
            row.percent && element("p", { class: "soft small" }, `${row.percent}%`),
          ],
        },
      ],
    }),
  );
}

/** @param {ChannelEffect} effect */
function badgesOf({ changed, up, down, only_regular_changed: regular, disappear, appear }) {
  const { missing_rate: withoutRate, too_large: tooLarge } = disappear.reasons;
  return [
    down > 0 && badge(`${count(down)} down`, "good"),
    up > 0 && badge(`${count(up)} up`, "warning"),
    changed > up + down && badge(`${count(changed - up - down)} changed`, "info"),
    regular > 0 && badge(`${counted(regular, "crossed-out price")} changed`),
    appear.count > 0 && badge(`${count(appear.count)} newly sold`, "info"),
    disappear.count > 0 && badge(`${count(disappear.count)} no longer sold`, "bad"),
    withoutRate > 0 && badge(`${count(withoutRate)} without an exchange rate`, "bad"),
    tooLarge > 0 && badge(`${count(tooLarge)} with too large a price`, "bad"),
  ];
}

/**
 * @param {Visit} visit
 * @param {ChannelEffect} effect
 * @param {string | undefined} at
 * @param {boolean} isOpen
 */
function channelEffect(visit, effect, at, isOpen) {
  const total = element(
    "span",
    { class: "soft small" },
    `sells ${counted(effect.offers, "offer")}`,
  );
  const summary = element(
    "summary",
    {},
    element("strong", {}, effect.channel),
    badgesOf(effect),
    total,
  );
  const made = element("details", { class: "effect", open: isOpen }, summary);
  const showExamples = () => made.append(exampleTable(visit, effect, at));
  if (isOpen) showExamples();
  else made.addEventListener("toggle", showExamples, { once: true });
  return made;
}

/** @param {ChannelEffect[]} effects */
function headline(effects) {
  /** @param {(effect: ChannelEffect) => number} figure */
  const sum = (figure) => effects.reduce((total, each) => total + figure(each), 0);
  const parts = /** @type {const} */ ([
    [sum((each) => each.changed), "price changes", "prices change"],
    [sum((each) => each.disappear.count), "offer is no longer sold", "offers are no longer sold"],
    [sum((each) => each.appear.count), "offer is newly sold", "offers are newly sold"],
  ]);
  const told = parts
    .filter(([number]) => number > 0)
    .map(([number, one, many]) => counted(number, one, many));
  if (effects.length === 0) return "no price changes.";
  return `${told.join(" and ") || "only crossed-out prices change"}, on ${counted(effects.length, "channel")}.`;
}

/**
 * Compares the stored prices with those of `section`. It throws what the server has against that.
 * @param {Visit} visit
 * @param {Section} section
 * @param {string[]} channels Those that may be affected.
 * @param {Occasion[]} occasions
 * @returns {Promise<Content>}
 */
export async function previewEffect(visit, section, channels, occasions = [NOW]) {
  const shown = [];
  let told = 0;
  for (const { label, at } of occasions) {
    const body = { pricing: section, at, channels: channels.slice(0, MOST_CHANNELS) };
    /** @type {{ channels: ChannelEffect[] } | null} */
    const answer = await visit.api.post("pricing/preview", body, visit.signal).catch(unlessMissing);
    if (answer === null)
      return notice("info", "The catalog has no offers yet, so no price changes.");

    const effects = answer.channels.map((effect, index) =>
      channelEffect(visit, effect, at, index === 0 && told === 0),
    );
    told += answer.channels.length;
    shown.push(
      element(
        "div",
        {},
        element(
          "p",
          { class: "effect-headline" },
          element("strong", {}, `${label}: `),
          headline(answer.channels),
        ),
        effects,
      ),
    );
  }
  const partly = `Only the first ${MOST_CHANNELS} of the ${count(channels.length)} channels that this may affect were compared.`;
  return [shown, channels.length > MOST_CHANNELS && notice("warning", partly)];
}
