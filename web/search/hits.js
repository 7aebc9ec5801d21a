/** The playground's results, each with its score and what can be done with it. */

import { button } from "../console/actions.js";
import { nameOf, recordFields, titleOf } from "../console/catalog.js";
import { badge } from "../console/layout.js";
import { element, spoken } from "../shared/dom.js";
import { money } from "../shared/format.js";
import { markup } from "../shared/markup.js";
import { picture } from "../shared/picture.js";
import { marked, unpinButton } from "./curation_card.js";
import { explanation } from "./explanation.js";

/** @import { Hit } from "../console/catalog.js" */
/** @import { Trial } from "./playground.js" */

/**
 * @param {Trial} trial
 * @param {Hit} hit
 */
function price({ visit, asked }, hit) {
  const href = visit.link("pricing/why", {
    source: hit.source,
    id: hit.id,
    channel: asked.channel || "default",
  });
  return element(
    "div",
    { class: "hit-price" },
    element("strong", {}, hit.price ? money(hit.price, hit.currency) : "No price"),
    element("a", { class: "small", href }, "Why this price?", spoken(` ${titleOf(hit)}`)),
  );
}

/**
 * @param {Trial} trial
 * @param {Hit} hit
 */
function actions(trial, hit) {
  const { curator, curation, asked } = trial;
  const name = nameOf(hit);
  const subject = titleOf(hit);
  const pin = curation.pins.find((each) => each.name === name);
  const pinButton = button("Pin", () => curator.pin(curation, hit), {
    look: "small",
    symbol: "pin",
    subject,
  });
  const hideButton = button("Hide", () => curator.hide(curation, hit, asked.channel), {
    look: "small",
    symbol: "hide",
    subject,
  });
  return element(
    "div",
    { class: "row hit-actions" },
    pin
      ? unpinButton(trial, pin, { look: "small", symbol: "pin" })
      : marked(pinButton, `pin ${name}`),
    marked(hideButton, `hide ${name}`),
  );
}

/**
 * @param {Trial} trial
 * @param {Hit} hit
 * @param {number} bestScore
 */
function hitItem(trial, hit, bestScore) {
  const isOffer = trial.visit.catalog.kind === "offers";
  const offers = isOffer ? (hit.offers ?? 1) : 1;
  const details = [isOffer && hit.brand, nameOf(hit), offers > 1 && `${offers}\u00a0offers`];
  return element(
    "li",
    { class: isOffer ? "hit" : "hit record" },
    isOffer && picture(hit.images?.[0]),
    element(
      "div",
      { class: "hit-name" },
      element("h3", {}, hit.highlight?.title ? markup(hit.highlight.title) : titleOf(hit)),
      element(
        "p",
        { class: "soft small" },
        hit.pinned && badge("Pinned", "info"),
        isOffer && hit.availability === "out_of_stock" && badge("Out of stock", "warning"),
        element("span", {}, details.filter(Boolean).join(" · ")),
      ),
      !isOffer && recordFields(hit),
    ),
    isOffer && price(trial, hit),
    trial.asked.rules !== "false" && actions(trial, hit),
    hit.pinned
      ? element("p", { class: "score soft small" }, "Placed by its pin, not by a score")
      : hit.explain && explanation(hit.explain, { bestScore, rules: trial.results.rules ?? [] }),
  );
}

/** @param {Trial} trial */
export function hitList(trial) {
  const { hits } = trial.results;
  const bestScore = Math.max(...hits.map((hit) => hit.explain?.score ?? 0));
  return element(
    "ol",
    { class: "hits", "aria-label": "Results" },
    hits.map((hit) => hitItem(trial, hit, bestScore)),
  );
}
