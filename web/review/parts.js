/** Small parts that several of this section's pages show. */

import { badge, card } from "../console/layout.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { empty } from "../shared/states.js";
import { plainWords } from "./wording.js";

/** @import { Tone } from "../console/layout.js" */
/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { Reason, Source } from "./answers.js" */

/** @type {Record<Source["status"], { label: string, tone: Tone }>} */
export const STATUSES = {
  held: { label: "Held", tone: "warning" },
  failed: { label: "Failed", tone: "bad" },
  expired: { label: "Expired", tone: "bad" },
  live: { label: "Live", tone: "good" },
  absent: { label: "Nothing live", tone: "plain" },
};

const HOW_TO_SET = " To do so, upload a copy of its feed: your choices are remembered.";

/** @param {Source} source */
export function statusBadge({ status }) {
  return badge(STATUSES[status].label, STATUSES[status].tone);
}

/**
 * @param {Visit} visit
 * @param {string} name
 */
export function sourceLink(visit, name) {
  return element("a", { href: visit.link(route`review/sources/${name}`) }, name);
}

/**
 * @param {Visit} visit
 * @param {string} [source]
 */
export function uploadLink(visit, source) {
  const href = visit.link("review/upload", { source });
  return element("a", { class: "button", href }, icon("upload"), "Upload a feed");
}

/** @param {Visit} visit */
export function noSources(visit) {
  const text = "A source is where a feed comes from. Upload a file to make the first one.";
  const action = element(
    "a",
    { class: "button primary", href: visit.link("review/upload") },
    "Upload your first feed",
  );
  return card(null, empty({ title: "There are no sources yet", text, action, symbol: "upload" }));
}

/** @param {Reason[]} reasons */
export function reasonLines(reasons) {
  return reasons.map(({ message }) =>
    element("p", { class: "review-reason" }, plainWords(message)),
  );
}

/**
 * Why it is held or has failed.
 * @param {Source} source
 * @returns {Content}
 */
export function causeOf({ error, reasons, reconciliation, status }) {
  const holds = reasons ?? (status === "held" ? reconciliation?.reasons : null) ?? [];
  const expiry = "Its last good import is too old, so it has been withdrawn.";
  return [
    reasonLines(holds),
    status === "expired" && element("p", {}, expiry),
    error && element("p", {}, plainWords(error), / --[a-z]/.test(error) && HOW_TO_SET),
  ];
}

/**
 * A titled part of a card.
 * @param {{ title: string, aside?: Content }} parts
 * @param {Content[]} content
 */
export function panel({ title, aside }, ...content) {
  const top = element("div", { class: "review-panel-top" }, element("h3", {}, title), aside);
  return element("div", { class: "review-panel" }, top, content);
}

/**
 * A name, with something less important below it.
 * @param {Content} first
 * @param {Content} second
 */
export function twoLines(first, second) {
  return [
    element("div", { class: "review-text" }, first),
    second && element("div", { class: "review-text soft small" }, second),
  ];
}
