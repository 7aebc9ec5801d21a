/** What shoppers' events have made popular. */

import { button, toast } from "../console/actions.js";
import { card, stats, when } from "../console/layout.js";
import { element } from "../shared/dom.js";
import { count, sentence } from "../shared/format.js";
import { deferred, empty, notice } from "../shared/states.js";
import { ranking } from "./ranking.js";
import { queryLink } from "./reports.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */

/**
 * @typedef {object} Popularity
 * @property {boolean} enabled
 * @property {number} offers
 * @property {number} queries
 * @property {string | null} error
 * @property {string | null} checked_at
 * @property {{ source: string, id: string, title?: string, score: number }[]} top_offers
 * @property {{ q: string, score: number }[]} top_queries
 */

const TOP = 10;
const SCORES = new Intl.NumberFormat(undefined, {
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});

/**
 * @param {string} title
 * @param {string} lead
 * @param {[Content, number][]} scored
 */
function topCard(title, lead, scored) {
  const entries = scored.map(([label, value]) => ({ label, value, text: SCORES.format(value) }));
  return card(
    { title, lead },
    entries.length > 0 ? ranking(title, entries) : empty({ title: "None yet" }),
  );
}

/** @param {Visit} visit */
export function popularity(visit) {
  /**
   * @param {Popularity} state
   * @param {() => Promise<void>} reload
   */
  function show({ enabled, offers, queries, error, checked_at, top_offers, top_queries }, reload) {
    if (!enabled)
      return card(
        null,
        empty({
          title: "Popularity is turned off",
          text: "Events have no effect on the order of this catalog's hits.",
        }),
      );

    async function update() {
      const { changed } = await visit.api.post("popularity/update");
      toast(changed ? "The new scores are in use." : "The scores have not changed.");
      await reload();
    }

    const lead = "Views, clicks and purchases lift a hit in searches. Older ones count for less.";
    return [
      error && notice("warning", sentence(error)),
      card(
        { title: "Scores", lead, actions: button("Update now", update, { symbol: "history" }) },
        stats([
          { label: `Scored ${visit.catalog.kind}`, value: count(offers) },
          { label: "Learned queries", value: count(queries) },
          { label: "Last updated", value: checked_at ? when(checked_at) : "Never" },
        ]),
      ),
      topCard(
        `Popular ${visit.catalog.kind}`,
        "By their score.",
        top_offers.map(({ title, id, source, score }) => [
          [title ?? id, element("span", { class: "soft small" }, ` ${source}`)],
          score,
        ]),
      ),
      topCard(
        "Popular queries",
        "These are suggested as shoppers type.",
        top_queries.map(({ q, score }) => [queryLink(visit, q), score]),
      ),
    ];
  }

  return deferred(() => visit.api.get("popularity", { limit: TOP }), show);
}
