/** A held import: why it is held, what it would change, and the decision. */

import { ask, button, toast } from "../console/actions.js";
import { card, when } from "../console/layout.js";
import { ApiError, route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { notice } from "../shared/states.js";
import { findings } from "./findings.js";
import { reasonLines } from "./parts.js";
import { announce } from "./source_actions.js";
import { nounsOf, plainWords, throwPlainly } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Review } from "./answers.js" */

/**
 * It names the snapshot on the page, so nobody decides on an import that they have not seen.
 * @param {Visit} visit
 * @param {Review} review
 * @param {"approve" | "reject"} decision
 */
async function decide(visit, { source, snapshot }, decision) {
  try {
    announce(
      visit,
      source,
      await visit.api.post(route`sources/${source}/${decision}`, { snapshot }),
    );
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 409)) throwPlainly(error);
    toast(
      `Nothing was ${decision === "approve" ? "approved" : "rejected"}. ${plainWords(error.message)}`,
      "bad",
    );
  }
  visit.reload();
}

/**
 * @param {Visit} visit
 * @param {Review} review
 */
function decisionButtons(visit, review) {
  const { source, difference } = review;
  const nouns = nounsOf(visit.catalog);

  function approve() {
    ask(
      {
        title: `Approve the import of ${source}?`,
        label: "Approve",
        submit: () => decide(visit, review, "approve"),
      },
      element(
        "p",
        {},
        `Its ${nouns.counted(difference?.after ?? 0)} will go live at once. You can roll that back under Releases.`,
      ),
    );
  }

  function reject() {
    ask(
      {
        title: `Reject the import of ${source}?`,
        label: "Reject",
        isDangerous: true,
        submit: () => decide(visit, review, "reject"),
      },
      element(
        "p",
        {},
        "It is discarded, and what is live stays as it is. If the same feed comes again, it is held again.",
      ),
    );
  }

  return [
    button("Reject", reject, { look: "danger", subject: source }),
    button("Approve", approve, { look: "primary", symbol: "check", subject: source }),
  ];
}

/**
 * @param {Visit} visit
 * @param {Review} review
 * @param {boolean} isWhole Whether to show all that is known of it, or else link to that.
 */
export function heldCard(visit, review, isWhole = false) {
  const nouns = nounsOf(visit.catalog);
  const meanwhile =
    review.offers > 0
      ? `still see its previous ${nouns.counted(review.offers)}`
      : "see none of it yet";
  const href = visit.link(route`review/sources/${review.source}`);
  return card(
    {
      title: isWhole ? "An import is held" : `An import of ${review.source} is held`,
      lead: ["It arrived ", when(review.held_at), `. ${nouns.readers} ${meanwhile}.`],
      actions: decisionButtons(visit, review),
    },
    notice("warning", reasonLines(review.reasons ?? [])),
    review.error && notice("bad", "A later import failed. ", plainWords(review.error)),
    findings(visit, review, isWhole),
    !isWhole && element("p", {}, element("a", { href }, `See everything about ${review.source}`)),
  );
}
