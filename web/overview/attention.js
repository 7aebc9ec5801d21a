/** What needs someone's attention, the most urgent first. */

import { badge, card } from "../console/layout.js";
import { withoutRateInWords } from "../console/missing_rates.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { counted, duration, sentence } from "../shared/format.js";
import { notice } from "../shared/states.js";
import { stateOf } from "./sources.js";

/** @import { Tone } from "../console/layout.js" */
/** @import { Visit } from "../console/sections.js" */
/** @import { Rates, Source, State, Status, Target } from "./answers.js" */

/** @typedef {{ label: string, tone: Tone, subject: string, text: string, place?: string }} Concern */

const MOST_OF_A_KIND = 5;

// A cluster is a moment behind after every write.
const CLUSTER_PATIENCE_MILLISECONDS = 5000;

/** @param {Source} source */
function troubleOf({ reasons, error, status, state, lag_ms, dead_letters }) {
  if (reasons) return reasons.map(({ message }) => sentence(message)).join(" ");
  if (error) return sentence(error);
  if (status === "expired") return "Its feed did not come in time, so it was withdrawn.";
  if (state === "stopped") return "No server is following it.";
  return [
    typeof lag_ms === "number" && `It is ${duration(lag_ms)} behind.`,
    dead_letters && `${counted(dead_letters, "message")} could not be read.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Source[]} sources
 * @returns {Concern[]}
 */
function ofSources(sources) {
  return sources
    .map((source) => ({ source, ...stateOf(source) }))
    .filter(({ urgency }) => urgency > 0)
    .sort((left, right) => right.urgency - left.urgency)
    .map(({ source, label, tone }) => ({
      label,
      tone,
      subject: source.source,
      text: troubleOf(source),
      place: route`review/sources/${source.source}`,
    }));
}

/**
 * @param {Target[]} targets
 * @returns {Concern[]}
 */
function ofTargets(targets) {
  return targets
    .filter(({ error }) => error)
    .map(({ channel, state, error, job }) => ({
      label: state === "paused" ? "Paused" : "Failing",
      tone: state === "paused" ? "warning" : "bad",
      subject: `Prices of ${channel} are not being delivered`,
      text: sentence(error ?? ""),
      place: job ? `overview/jobs/${job}` : undefined,
    }));
}

/**
 * @param {Rates} rates
 * @param {number} withoutRate
 * @returns {Concern[]}
 */
function ofRates({ rates, error }, withoutRate) {
  const held = rates.filter((rate) => rate.held).map((rate) => rate.currency);
  const about = { subject: "Exchange rates", place: "pricing/rates" };
  /** @type {Concern[]} */
  const found = [];
  if (held.length > 0) {
    found.push({
      ...about,
      label: "Held",
      tone: "warning",
      text: `${held.join(", ")} moved too far to be taken without approval.`,
    });
  }
  if (withoutRate > 0) {
    const text = withoutRateInWords(withoutRate);
    found.push({ ...about, label: "Missing", tone: "warning", text });
  }
  if (error) found.push({ ...about, label: "Failed", tone: "bad", text: sentence(error) });
  return found;
}

/**
 * @param {Status["cluster"]} cluster
 * @returns {Concern[]}
 */
function ofCluster(cluster) {
  const subject = "The search cluster";
  if (cluster?.state === "failing") {
    return [
      {
        subject,
        label: "Failing",
        tone: "bad",
        text: sentence(cluster.last_error ?? "it takes no changes"),
      },
    ];
  }
  if (cluster?.state === "waiting") {
    return [
      {
        subject,
        label: "Waiting",
        tone: "warning",
        text: "It gets no changes until an operator publishes or resumes the catalog.",
      },
    ];
  }
  if (cluster?.state === "behind" && (cluster.lag_ms ?? 0) >= CLUSTER_PATIENCE_MILLISECONDS) {
    return [
      {
        subject,
        label: "Behind",
        tone: "warning",
        text: `Searches lack the changes of the last ${duration(cluster.lag_ms)}.`,
      },
    ];
  }
  return [];
}

/**
 * @param {Concern[]} concerns
 * @param {string} noun
 * @param {string} [place] Where all of them are.
 * @returns {Concern[]}
 */
function firstOf(concerns, noun, place) {
  if (concerns.length <= MOST_OF_A_KIND + 1) return concerns;
  const subject = counted(concerns.length - MOST_OF_A_KIND, `more ${noun}`);
  return [
    ...concerns.slice(0, MOST_OF_A_KIND),
    { label: "More", tone: "plain", subject, text: "", place },
  ];
}

/**
 * @param {State} state
 * @param {number} withoutRate
 */
export function concernsOf({ status, deliveries, rates }, withoutRate) {
  return [
    ...ofCluster(status.cluster),
    ...firstOf(ofSources(status.sources), "source", "review"),
    ...firstOf(ofTargets(deliveries.targets), "receiver"),
    ...ofRates(rates, withoutRate),
  ];
}

/**
 * @param {Visit} visit
 * @param {Concern[]} concerns
 */
export function attention(visit, concerns) {
  if (concerns.length === 0) return notice("good", "Nothing needs your attention.");

  const items = concerns.map(({ label, tone, subject, text, place }) =>
    element(
      "li",
      {},
      element("div", {}, badge(label, tone)),
      element(
        "div",
        {},
        element("strong", {}, place ? element("a", { href: visit.link(place) }, subject) : subject),
        element("p", { class: "soft" }, text),
      ),
    ),
  );
  return card({ title: "Needs attention" }, element("ul", { class: "concerns" }, items));
}
