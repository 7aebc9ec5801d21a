/** One source: its state, its held or live import, and what can be done to it. */

import { card, facts, page, when } from "../console/layout.js";
import { route, unlessMissing } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { count, duration, labelOf } from "../shared/format.js";
import { deferred, empty, notice } from "../shared/states.js";
import { deadLetters } from "./dead_letters.js";
import { findings } from "./findings.js";
import { heldCard } from "./held.js";
import { causeOf, statusBadge, uploadLink } from "./parts.js";
import { importButton, removeButton, rollBackButton } from "./source_actions.js";
import { nounsOf } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Review, Source } from "./answers.js" */

/** @type {Record<string, string>} */
const UPSTREAMS = {
  postgres: "PostgreSQL",
  mysql: "MySQL",
  mariadb: "MariaDB",
  rabbitmq: "RabbitMQ",
};

/** @param {Source} source */
export function originOf({ type, from }) {
  if (type) return UPSTREAMS[type] ?? labelOf(type);
  return from.join(", ") || "Uploads or the API";
}

/**
 * @param {Visit} visit
 * @param {Review} review
 */
function about(visit, review) {
  const isSupplement = review.role === "supplement";
  const nouns = nounsOf(visit.catalog);
  const actions = [
    importButton(visit, review),
    !review.type && uploadLink(visit, review.source),
    !review.type && review.imported_at && rollBackButton(visit, review),
    removeButton(visit, review),
  ];
  return card(
    { title: "Source", actions },
    facts([
      ["State", statusBadge(review)],
      ["Role", isSupplement && `A supplement, which adds values to other sources' ${nouns.many}`],
      [`Live ${isSupplement ? "rows" : nouns.many}`, count(review.offers)],
      ["Comes from", originOf(review)],
      ["Connection", review.state && labelOf(review.state)],
      ["Behind by", typeof review.lag_ms === "number" && duration(review.lag_ms)],
      ["Schedule", review.schedule],
      ["Imported", review.imported_at && when(review.imported_at)],
      ["Last tried", review.checked_at && when(review.checked_at)],
      ["Expires", review.expires_at && when(review.expires_at)],
    ]),
  );
}

/**
 * @param {Visit} visit
 * @param {Review} review
 */
function details(visit, review) {
  if (review.snapshot) return [heldCard(visit, review, true), about(visit, review)];
  const hasTrouble = review.error || ["held", "expired"].includes(review.status);
  return [
    hasTrouble && notice(review.status === "held" ? "warning" : "bad", causeOf(review)),
    about(visit, review),
    review.type && deadLetters(visit, review.source),
    review.difference &&
      card(
        { title: "The live import", lead: "What it changed when it came." },
        findings(visit, review, true),
      ),
  ];
}

/**
 * @param {Visit} visit
 * @param {string} name
 * @returns {Promise<Review | null>}
 */
function load(visit, name) {
  return visit.api.get(route`sources/${name}`).catch(unlessMissing);
}

/**
 * @param {Visit} visit
 * @param {string} name
 */
export function sourcePage(visit, name) {
  const back = { label: "Sources", href: visit.link("review/sources") };
  const missing = { title: "There is no such source", text: "It may have been removed." };
  const content = deferred(
    () => load(visit, name),
    (review) => (review ? details(visit, review) : card(null, empty(missing))),
  );
  return element("div", { class: "review-text" }, page({ title: name, back }, content));
}
