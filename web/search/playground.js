/** Searches as one types, and shows what a shopper would get. */

import { button } from "../console/actions.js";
import { channelSelect, orderSelect } from "../console/catalog.js";
import { nothingYet } from "../console/first_feed.js";
import { checkbox, field, textInput } from "../console/forms.js";
import { card } from "../console/layout.js";
import { hasStatus } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { count, counted } from "../shared/format.js";
import { deferred, empty, messageOf, notice } from "../shared/states.js";
import { afterPause } from "../shared/timing.js";
import { curationCard } from "./curation_card.js";
import { Curator } from "./curator.js";
import { hitList } from "./hits.js";
import { readingCard } from "./reading.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Configuration, Results } from "../console/catalog.js" */
/** @import { Curation } from "./curator.js" */

/** @typedef {{ q: string, channel: string, sort: string, filter: string, rules: "" | "false" }} Asked */
/**
 * One search and all that is shown with it.
 * @typedef {object} Trial
 * @property {Visit} visit
 * @property {Configuration} configuration
 * @property {Asked} asked
 * @property {Results} results
 * @property {Curation} curation
 * @property {Curator} curator
 */

const STEP = 20;
const MOST_HITS = 1000;

/**
 * @param {Visit} visit
 * @param {Configuration} configuration
 * @param {(isTyping: boolean) => void} onChange
 */
function controls(visit, configuration, onChange) {
  const given = (/** @type {string} */ name) => visit.query.get(name) ?? "";
  const hasOffers = visit.catalog.kind === "offers";
  const words = textInput({
    type: "search",
    value: given("q"),
    class: "playground-words",
    placeholder: hasOffers ? "Type what a shopper would" : "Type words or an id",
  });
  const channel = channelSelect(configuration, hasOffers ? given("channel") : "");
  const order = orderSelect(visit, configuration, given("sort"));
  const filter = textInput({
    value: given("filter"),
    spellcheck: "false",
    placeholder: hasOffers ? 'brand = "Sony" AND price < 500' : 'status = "open"',
  });
  const usesRules = checkbox({ checked: given("rules") !== "false" });

  let isTyping = false;
  const searchSoon = afterPause(() => onChange(isTyping));
  words.addEventListener("input", () => {
    isTyping = true;
    searchSoon();
  });
  filter.addEventListener("input", searchSoon);
  for (const control of [channel, order, usesRules])
    control.addEventListener("change", () => onChange(isTyping));

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    isTyping = false;
    onChange(isTyping);
  }

  const shown = element(
    "form",
    { class: "stack", role: "search", onsubmit },
    element(
      "div",
      { class: "playground-query" },
      field("Search for", words),
      element("button", { class: "primary" }, "Search"),
    ),
    element(
      "div",
      { class: "playground-options" },
      hasOffers && field("Channel", channel),
      field("Order", order),
      field("Filter", filter),
      field("Apply rules", usesRules),
    ),
  );
  /** @returns {Asked} */
  const read = () => ({
    q: words.value,
    channel: channel.value,
    sort: order.value,
    filter: filter.value,
    rules: usesRules.checked ? "" : "false",
  });
  return { shown, read };
}

/** @param {Trial} trial */
function nothingFound({ visit, asked }) {
  const words = asked.q.trim();
  const href = visit.link("search/synonyms", { add: words });
  return empty({
    title: "Nothing was found",
    symbol: "search",
    text: asked.filter.trim()
      ? "Try it without the filter."
      : words && "If the catalog has another word for this, a synonym will find it.",
    action: words && element("a", { class: "button", href }, "Add a synonym"),
  });
}

/**
 * @param {Trial} trial
 * @param {() => Promise<void>} showMore
 */
function outcome(trial, showMore) {
  const { total, hits } = trial.results;
  const title = counted(total, trial.visit.catalog.kind === "offers" ? "product" : "record");
  const hasMore = hits.length < Math.min(total, MOST_HITS);
  const footer = element(
    "div",
    { class: "table-footer" },
    `${count(hits.length)} of ${count(total)}`,
    button("Show more", showMore, { look: "small" }),
  );
  return element(
    "div",
    { class: "playground" },
    total === 0
      ? card(null, nothingFound(trial))
      : card({ title }, hitList(trial), hasMore && footer),
    element("div", { class: "stack playground-side" }, readingCard(trial), curationCard(trial)),
  );
}

/**
 * @param {Visit} visit
 * @param {Configuration} configuration
 */
function workbench(visit, configuration) {
  const form = controls(visit, configuration, onChange);
  const news = element("p", { class: "spoken", role: "status" });
  const curator = new Curator(visit.api, () => place.reload());
  let limit = STEP;
  let prefix = false;

  /** @returns {Promise<Trial | Error>} */
  async function search() {
    const asked = form.read();
    try {
      /** @type {Results} */
      const results = await visit.api.get("search", {
        ...asked,
        limit,
        prefix,
        explain: true,
        highlight: visit.catalog.kind === "offers" ? "title" : undefined,
      });
      return {
        visit,
        configuration,
        asked,
        results,
        curator,
        curation: await curator.read(asked, results),
      };
    } catch (error) {
      if (hasStatus(error, 400, 404, 413)) return /** @type {Error} */ (error);
      throw error;
    }
  }

  /** @param {boolean} isTyping */
  function onChange(isTyping) {
    if (visit.signal.aborted) return;
    limit = STEP;
    prefix = isTyping;
    if (!isTyping) curator.forget();
    visit.remember(form.read());
    place.reload();
  }

  function showMore() {
    limit += STEP;
    return place.reload();
  }

  /** @type {ReturnType<typeof deferred>} */
  const place = deferred(search, (trial) => {
    news.textContent = trial instanceof Error ? "" : counted(trial.results.total, "result");
    if (!(trial instanceof Error)) return outcome(trial, showMore);
    return hasStatus(trial, 404) && !form.read().channel
      ? nothingYet(visit)
      : notice("bad", messageOf(trial));
  });
  return [card(null, form.shown), news, place];
}

/** @param {Visit} visit */
export function playground(visit) {
  return deferred(
    () => visit.api.get("config"),
    (configuration) => workbench(visit, configuration),
  );
}
