/** How a catalog is doing, with what needs attention first. */

import { card, page, stats, when } from "../console/layout.js";
import { countWithoutRate } from "../console/missing_rates.js";
import { element, fill } from "../shared/dom.js";
import { MISSING, count, counted, duration, labelOf } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { empty } from "../shared/states.js";
import { loadState } from "./answers.js";
import { attention, concernsOf } from "./attention.js";
import { catalogsCard } from "./catalogs.js";
import { jobPage, jobsCard, receiversCard } from "./jobs.js";
import { refreshing, region } from "./live.js";
import { sourcesCard } from "./sources.js";
import { trafficCards } from "./traffic.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Job, State, Target } from "./answers.js" */

/** @param {Visit} visit */
function welcome(visit) {
  return card(
    null,
    empty({
      title: "Welcome to Aisle",
      symbol: "bag",
      text: `The catalog ${visit.catalog.name} is empty. Upload a feed, check how its columns were read, and it can be searched at once.`,
      action: element(
        "a",
        { class: "button primary", href: visit.link("review/upload") },
        icon("upload"),
        "Upload a feed",
      ),
    }),
  );
}

/**
 * @param {Visit} visit
 * @param {State} state
 */
function headline({ catalog }, { status, traffic }) {
  const hasProducts = catalog.kind === "offers" && status.products !== undefined;
  return stats([
    {
      label: labelOf(catalog.kind),
      value: count(status.offers ?? 0),
      note: hasProducts
        ? `of ${counted(status.products ?? 0, "product")}`
        : `from ${counted(status.sources.length, "source")}`,
    },
    {
      label: "Live release",
      value: status.release ? `No. ${status.release}` : MISSING,
      note: status.released_at ? when(status.released_at) : "none yet",
    },
    {
      label: "Requests, last hour",
      value: count(traffic.requests),
      note: `${traffic.errors > 0 ? count(traffic.errors) : "none"} failed`,
    },
    {
      label: "Median response",
      value: duration(traffic.p50_ms),
      note: traffic.requests > 0 && `95% within ${duration(traffic.p95_ms)}`,
    },
  ]);
}

/**
 * Offers without a rate take a pass over all prices to count, so that is done once for a release.
 * @param {Visit} visit
 */
function concernsRegion(visit) {
  const shown = region((/** @type {ReturnType<typeof concernsOf>} */ found) =>
    attention(visit, found),
  );
  /** @type {State | undefined} */
  let latest;
  let withoutRate = 0;

  /** @param {State} state */
  async function follow(state) {
    const isNewRelease = state.status.release && state.status.release !== latest?.status.release;
    latest = state;
    shown.update(concernsOf(latest, withoutRate));
    if (!isNewRelease || visit.catalog.kind !== "offers") return;
    withoutRate = await countWithoutRate(visit.api);
    shown.update(concernsOf(latest, withoutRate));
  }

  return Object.assign(shown, { follow });
}

/** @param {Visit} visit */
function dashboard(visit) {
  const concerns = concernsRegion(visit);
  const figures = region((/** @type {State} */ state) => headline(visit, state));
  const traffic = region(trafficCards);
  const sources = sourcesCard(visit);
  const jobs = region(
    (/** @type {Job[]} */ rows, shown) =>
      visit.catalog.kind === "offers" && jobsCard(visit, rows, shown),
  );
  const receivers = region((/** @type {Target[]} */ rows, shown) =>
    receiversCard(visit, rows, shown),
  );
  const greeting = welcome(visit);
  const whole = element("div", { class: "region" });

  /** @param {State | null} state */
  function update(state) {
    const parts = state ? [concerns, figures, traffic, sources, jobs, receivers] : [greeting];
    if (whole.firstChild !== parts[0]) fill(whole, parts);
    if (!state) return;
    concerns.follow(state);
    figures.update(state);
    traffic.update(state.traffic);
    sources.update(state.status.sources);
    jobs.update(state.deliveries.jobs);
    receivers.update(state.deliveries.targets);
  }

  return Object.assign(whole, { update });
}

/** @param {Visit} visit */
export function show(visit) {
  const [part, id] = visit.path;
  if (part === "jobs" && id) return jobPage(visit, id);

  const hasOthers = visit.catalogs.some(({ name }) => name !== visit.catalog.name);
  return page(
    {
      title: "Overview",
      lead: `How the catalog ${visit.catalog.name} is doing. This page keeps itself up to date.`,
    },
    refreshing(visit.signal, () => loadState(visit), dashboard(visit)),
    hasOthers && catalogsCard(visit),
  );
}
