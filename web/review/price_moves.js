/** How an import moves the prices: a bar for each size of move, and the largest moves. */

import { columns } from "../console/layout.js";
import { table } from "../console/table.js";
import { element } from "../shared/dom.js";
import { count, money } from "../shared/format.js";
import { panel, twoLines } from "./parts.js";

/** @import { PriceMove, Prices } from "./answers.js" */

/** @typedef {{ label: string, count: number, look: "alarming" | "usual" | "still" }} Band */

const FEW_MOVES = 4;
const BAND_LABELS = [
  "Down 50% or more",
  "Down 20 to 50%",
  "Down 5 to 20%",
  "Down under 5%",
  "Up under 5%",
  "Up 5 to 20%",
  "Up 20 to 100%",
  "Up 100% or more",
];
const SIGNED = new Intl.NumberFormat(undefined, {
  style: "unit",
  unit: "percent",
  signDisplay: "always",
});

/**
 * The alarming ones are those that the guards count.
 * @param {Prices} prices
 * @returns {Band[]}
 */
function bandsOf({ bands, compared, lost, other_currency }) {
  /** @type {Band[]} */
  const moves = BAND_LABELS.map((label, index) => ({
    label,
    count: bands[index]?.count ?? 0,
    look: index === 0 || index === BAND_LABELS.length - 1 ? "alarming" : "usual",
  }));
  /** @type {Band[]} */
  const oddities = [
    { label: "Price is gone", count: lost, look: "alarming" },
    { label: "Other currency", count: other_currency, look: "alarming" },
  ];
  const moved = [...moves, ...oddities].reduce((sum, band) => sum + band.count, 0);
  moves.splice(moves.length / 2, 0, { label: "Unchanged", count: compared - moved, look: "still" });
  return [...moves.reverse(), ...oddities.filter((band) => band.count > 0)];
}

/** @param {Band[]} bands */
function chart(bands) {
  const highest = Math.max(1, ...bands.map((band) => band.count));
  const lines = bands.map((band) => {
    const bar = element("span", { class: "review-bar" });
    bar.style.setProperty("--share", String(band.count / highest));
    return element(
      "div",
      { class: band.count > 0 ? band.look : "none" },
      element("dt", {}, band.label),
      element("dd", {}, band.count > 0 && bar, count(band.count)),
    );
  });
  return element("dl", { class: "review-bands" }, lines);
}

/** @param {string | null} written Such as "19.99 EUR". */
function price(written) {
  const [amount, currency] = written?.split(" ") ?? [];
  return amount ? money(amount, currency) : "No price";
}

/** @param {PriceMove} move */
function newPrice({ after, percent }) {
  return twoLines(
    element("strong", {}, price(after)),
    percent && SIGNED.format(/** @type {`${number}`} */ (percent)),
  );
}

/**
 * @param {string} source
 * @param {Prices} prices
 * @param {boolean} isWhole
 */
export function priceMoves(source, prices, isWhole) {
  if (prices.largest.length === 0) return null;
  const aside = element("span", { class: "soft small" }, `${count(prices.compared)} compared`);
  const largest = table({
    label: `Largest price moves of ${source}`,
    rows: isWhole ? prices.largest : prices.largest.slice(0, FEW_MOVES),
    step: FEW_MOVES,
    columns: [
      {
        title: "Offer",
        cell: ({ id, title }) =>
          twoLines(element("span", { class: "review-clipped", title }, title), id),
      },
      { title: "Before", kind: "number", cell: ({ before }) => price(before) },
      { title: "After", kind: "number", cell: newPrice },
    ],
  });
  return columns(
    panel({ title: "Price moves", aside }, chart(bandsOf(prices))),
    panel({ title: "Largest moves" }, largest),
  );
}
