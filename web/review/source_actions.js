/** What can be done to a source, and the word on how that went. */

import { ask, button, toast } from "../console/actions.js";
import { withoutRateInWords } from "../console/missing_rates.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { nounsOf, plainWords, throwPlainly } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Report, Source } from "./answers.js" */

/**
 * @param {Visit} visit
 * @param {string} name
 * @param {Report} report
 */
export function announce(visit, name, { release, sources }) {
  const outcome = sources.find((each) => each.source === name);
  const status = outcome?.status ?? "removed";
  const alsoHeld = sources.filter((each) => each !== outcome && each.status === "held").length;
  const words = {
    released: `Release ${release} is live, with ${nounsOf(visit.catalog).counted(outcome?.offers ?? 0)} from ${name}.`,
    unchanged: `Nothing has changed in ${name}.`,
    held: `The import of ${name} is held for review.`,
    failed: `The import of ${name} failed. ${plainWords(outcome?.error ?? "")}`,
    expired: `The source ${name} has expired.`,
    removed: `The source ${name} is removed.`,
    rejected: `The import of ${name} is rejected.`,
  };
  const aftermath =
    alsoHeld > 0 ? ` As a result, review is needed for ${counted(alsoHeld, "other source")}.` : "";
  const hidden = status === "released" ? (outcome?.hidden ?? 0) : 0;
  const unseen = hidden > 0 ? ` ${withoutRateInWords(hidden)}` : "";
  toast(words[status] + unseen + aftermath, status === "failed" || unseen ? "bad" : "good");
}

/**
 * Only a source with a path or a URL has something to read again.
 * @param {Visit} visit
 * @param {Source} source
 * @param {string} [look]
 */
export function importButton(visit, { source, from, type }, look) {
  async function importNow() {
    announce(
      visit,
      source,
      await visit.api.post(route`sources/${source}/import`).catch(throwPlainly),
    );
    // A download takes a while, and its starter may be typing on another page by now.
    if (!visit.signal.aborted) visit.reload();
  }

  return from.length > 0 && !type && button("Import now", importNow, { look, subject: source });
}

/**
 * @param {Visit} visit
 * @param {Source} source
 */
export function rollBackButton(visit, { source }) {
  async function submit() {
    announce(
      visit,
      source,
      await visit.api.post("releases/rollback", { source }).catch(throwPlainly),
    );
    visit.reload();
  }

  const text =
    "Its previous import goes live again, with today's rules. Other sources stay as they are.";
  const confirm = () =>
    ask(
      { title: `Roll back ${source}?`, label: "Roll back", isDangerous: true, submit },
      element("p", {}, text),
    );
  return button("Roll back", confirm, { symbol: "history", subject: source });
}

/**
 * @param {Visit} visit
 * @param {Source} source
 */
export function removeButton(visit, { source, offers, type, imported_at }) {
  async function submit() {
    announce(
      visit,
      source,
      await visit.api.call("DELETE", route`sources/${source}`).catch(throwPlainly),
    );
    visit.go("review/sources");
  }

  const loss = `Its ${nounsOf(visit.catalog).counted(offers)} will be withdrawn at once, and its settings forgotten.`;
  const way =
    imported_at && !type
      ? "Going back to an earlier release brings its feed back."
      : "This cannot be undone.";
  const confirm = () =>
    ask(
      { title: `Remove ${source}?`, label: "Remove", isDangerous: true, submit },
      element("p", {}, `${loss} ${way}`),
    );
  return button("Remove", confirm, { look: "danger", symbol: "trash", subject: source });
}
