/** The audit log's requests and commands, in plain words. */

import { labelOf } from "../shared/format.js";

/**
 * The first that matches the start of an action, without its catalog. $1 is what it was done to.
 * @type {[RegExp, string][]}
 */
const WORDINGS = [
  [/^(?:POST \/v1\/keys|keys create)/, "Created a key"],
  [/^(?:DELETE \/v1\/keys\/|keys revoke )(\S+)/, "Revoked the key $1"],
  [/^POST sources\/([^/]+)\/approve/, "Approved the feed of $1"],
  [/^POST sources\/([^/]+)\/reject/, "Rejected the feed of $1"],
  [/^\w+ sources\/([^/]+)\/(?:import|upload)/, "Imported the feed of $1"],
  [/^POST sources\/([^/]+)\/dead-letters\S*/, "Read unread messages of $1 again"],
  [/^DELETE sources\/([^/]+)\/dead-letters\S*/, "Discarded unread messages of $1"],
  [/^(?:DELETE sources\/|sources remove )(\S+)/, "Retired the source $1"],
  [/^(?:POST releases\/)?rollback/, "Went back to an earlier release"],
  [/^POST pricing\/rules/, "Added a price rule"],
  [/^DELETE pricing\/rules\/(\S+)/, "Deleted the price rule $1"],
  [/^\w+ pricing\/rules\/(\S+)/, "Saved the price rule $1"],
  [/^POST pricing\/versions\/(\d+)\/restore/, "Restored version $1 of the pricing"],
  [/^(?:POST pricing\/rates\/|rates )update/, "Updated the exchange rates"],
  [/^(?:POST pricing\/rates\/|rates )approve/, "Approved exchange rates"],
  [/^(?:POST pricing\/fixed-prices|fixed-prices load)/, "Loaded fixed prices"],
  [/^(?:DELETE pricing\/fixed-prices|fixed-prices clear)/, "Cleared fixed prices"],
  [/^[A-Z]+ pricing\S*/, "Changed the pricing"],
  [/^(?:DELETE pages\/|pages delete )(\S+)/, "Deleted the page $1"],
  [/^(?:\w+ pages\/|pages put )(\S+)/, "Saved the page $1"],
  [/^PUT search\/synonyms/, "Saved the synonyms"],
  [/^POST search\/rules/, "Added a search rule"],
  [/^DELETE search\/rules\/(\S+)/, "Deleted the search rule $1"],
  [/^\w+ search\/rules\/(\S+)/, "Saved the search rule $1"],
  [/^(?:POST jobs\/|jobs )resend/, "Had prices sent again"],
  [/^(?:POST popularity\/|popularity )update/, "Updated popularity"],
  [/^(?:POST )?reindex/, "Rebuilt the index"],
  [/^import/, "Imported feeds"],
  [/^approve/, "Approved held feeds"],
  [/^reject/, "Rejected held feeds"],
  [/^apply/, "Applied a configuration"],
];

/** @param {string} text Perhaps with a request's parameters, as JSON, which a long entry has cut. */
function withoutJson(text) {
  return text.replace(/\{.*\}/s, (json) => {
    try {
      return Object.entries(JSON.parse(json))
        .filter(([, value]) => value !== "" && value !== null)
        .map(
          ([name, value]) =>
            `${labelOf(name)}: ${value.constructor === Object ? JSON.stringify(value) : value}`,
        )
        .join(" · ");
    } catch {
      return json;
    }
  });
}

/**
 * @param {string} action
 * @returns {[string, string]} What was done, and the details.
 */
export function inWords(action) {
  const short = action.replace(/^(\w+ )\/v1\/catalogs\/[^/]+\//, "$1");
  for (const [pattern, words] of WORDINGS) {
    const [start] = pattern.exec(short) ?? [];
    if (start)
      return [start.replace(pattern, words), withoutJson(short.slice(start.length).trim())];
  }
  return [withoutJson(short), ""];
}
