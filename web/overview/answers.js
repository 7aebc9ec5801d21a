/** What the overview asks the server. */

import { unlessMissing } from "../shared/api.js";

/** @import { Api } from "../shared/api.js" */
/** @import { Visit } from "../console/sections.js" */

/**
 * @typedef {object} Source
 * @property {string} source
 * @property {string} status
 * @property {"offers" | "supplement"} role
 * @property {number} offers
 * @property {string | null} imported_at
 * @property {string | null} error
 * @property {{ message: string }[]} [reasons]
 * @property {string} [type] This and the rest are of a live source.
 * @property {string} [state]
 * @property {number | null} [lag_ms]
 * @property {number} [dead_letters]
 */
/**
 * @typedef {object} Status
 * @property {number | null} release
 * @property {string} [released_at]
 * @property {number} [offers]
 * @property {number} [products]
 * @property {{ state: string, lag_ms?: number, last_error?: string | null }} [cluster]
 * @property {Source[]} sources
 */
/**
 * @typedef {object} Target
 * @property {string} channel
 * @property {string} target
 * @property {string} state
 * @property {number} prices
 * @property {number | null} job
 * @property {string | null} error
 */
/** @typedef {{ total: number, done: number, failures: number }} Work */
/**
 * @typedef {object} JobFacts
 * @property {number} id
 * @property {string} state
 * @property {string} channel
 * @property {string} target
 * @property {string} cause
 * @property {string | null} error
 * @property {string | null} retry_at
 * @property {string} created_at
 * @property {string | null} finished_at
 */
/** @typedef {Work & JobFacts} Job */
/** @typedef {{ targets: Target[], jobs: Job[] }} Deliveries */
/** @typedef {{ error?: string | null, rates: { currency: string, held?: string | null }[] }} Rates */
/**
 * @typedef {object} Figures
 * @property {number} requests
 * @property {number} refused
 * @property {number} errors
 * @property {number | null} p50_ms
 * @property {number | null} p95_ms
 * @property {number | null} p99_ms
 */
/** @typedef {Figures & { since: string, minutes: (Figures & { at: string })[] }} Traffic */
/** @typedef {{ status: Status, deliveries: Deliveries, rates: Rates, traffic: Traffic }} State */

const LATEST_JOBS = 8;

/**
 * A catalog whose first import is held or has failed has sources, and no status yet.
 * @param {Api} api
 * @returns {Promise<Status | null>}
 */
async function loadStatus(api) {
  const status = await api.get("status").catch(unlessMissing);
  if (status) return status;
  const listed = await api.get("sources").catch(unlessMissing);
  return listed?.sources.length > 0 ? listed : null;
}

/**
 * @param {Visit} visit
 * @returns {Promise<State | null>} Null while the catalog has nothing.
 */
export async function loadState({ api, catalog }) {
  const status = await loadStatus(api);
  if (!status) return null;

  const hasPrices = catalog.kind === "offers" && status.release;
  const [traffic, deliveries, rates] = await Promise.all([
    api.get("traffic"),
    hasPrices ? api.get("jobs", { limit: LATEST_JOBS }) : { targets: [], jobs: [] },
    hasPrices ? api.get("pricing/rates") : { rates: [] },
  ]);
  return { status, deliveries, rates, traffic };
}
