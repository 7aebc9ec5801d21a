/** What the API tells of sources, imports and releases. */

import { unlessMissing } from "../shared/api.js";

/** @import { Api } from "../shared/api.js" */

/** @typedef {{ guard: string, message: string }} Reason */
/**
 * @typedef {object} Source
 * @property {string} source
 * @property {"offers" | "supplement"} role
 * @property {"live" | "held" | "failed" | "expired" | "absent"} status
 * @property {number} offers
 * @property {string[]} from
 * @property {string | null} schedule
 * @property {string | null} imported_at
 * @property {string | null} checked_at
 * @property {string | null} expires_at
 * @property {string | null} error
 * @property {string} [snapshot] Of a held import.
 * @property {string} [held_at]
 * @property {Reason[]} [reasons]
 * @property {string} [type] Of the database or queue that it follows.
 * @property {string} [state]
 * @property {number | null} [lag_ms]
 * @property {number} [dead_letters]
 * @property {{ reasons?: Reason[] } | null} [reconciliation]
 */
/** @typedef {{ field: string, before: string | null, after: string | null }} Change */
/**
 * @typedef {object} Example
 * @property {string} id
 * @property {string | null} title
 * @property {string | null} price
 * @property {string | null} currency
 * @property {Change[]} [changes]
 */
/**
 * @typedef {object} PriceMove
 * @property {string} id
 * @property {string} title
 * @property {string} before Such as "19.99 EUR".
 * @property {string | null} after
 * @property {string | null} percent
 */
/**
 * @typedef {object} Prices
 * @property {number} compared
 * @property {number} lost
 * @property {number} other_currency
 * @property {{ count: number }[]} bands From the deepest fall to the steepest rise.
 * @property {PriceMove[]} largest
 */
/**
 * @typedef {object} Difference
 * @property {number} before
 * @property {number} after
 * @property {number} added
 * @property {number} changed
 * @property {number} removed
 * @property {Prices} [prices]
 * @property {Record<string, number>} [fields]
 * @property {{ category: string | null, added: number, changed: number, removed: number }[]} [categories]
 * @property {Record<"added" | "changed" | "removed", Example[]>} [examples]
 */
/**
 * @typedef {object} RejectedRow
 * @property {number} line
 * @property {string | null} field
 * @property {string | null} value
 * @property {string} reason
 * @property {string | null} row
 */
/**
 * @typedef {object} Findings
 * @property {Difference | null} [difference]
 * @property {number} [rejected]
 * @property {RejectedRow[]} [rejected_rows]
 * @property {string[] | null} [messages]
 */
/** @typedef {Source & Findings} Review */
/**
 * @typedef {object} Outcome
 * @property {string} source
 * @property {"released" | "unchanged" | "held" | "failed" | "expired" | "removed" | "rejected"} status
 * @property {number} offers
 * @property {number} [hidden] For want of an exchange rate.
 * @property {string} [error]
 * @property {Reason[]} [reasons]
 */
/** @typedef {{ release: number | null, sources: Outcome[] }} Report */
/** @typedef {{ name: string, gives: string | null, samples: string[] }} FeedColumn */
/**
 * @typedef {object} Reading
 * @property {string | null} format
 * @property {string | null} dialect
 * @property {FeedColumn[]} columns
 * @property {Record<string, unknown>[] | null} first_offers
 * @property {{ map?: Record<string, string | number> } & Record<string, unknown>} remembered
 * @property {boolean} replaces_sample
 */
/** @typedef {Outcome & Findings & Reading} Preview */
/**
 * @typedef {object} Release
 * @property {number} release
 * @property {string} created_at
 * @property {string} cause
 * @property {number | null} restores
 * @property {number} offers
 * @property {string[]} changed
 */

/**
 * A catalog that is not there yet has nothing to list.
 * @param {Api} api
 * @param {"sources" | "releases"} name
 */
async function list(api, name) {
  return (await api.get(name).catch(unlessMissing))?.[name] ?? [];
}

/**
 * @param {Api} api
 * @returns {Promise<Source[]>}
 */
export function listSources(api) {
  return list(api, "sources");
}

/**
 * The live one comes first.
 * @param {Api} api
 * @returns {Promise<Release[]>}
 */
export function listReleases(api) {
  return list(api, "releases");
}
