/** Offers that are live, but that shoppers do not see because their currency has no rate. */

import { counted } from "../shared/format.js";

/** @import { Api } from "../shared/api.js" */

/**
 * On the channel `default`. It may wait behind an import, so no page should wait for it, and a
 * failure counts as none.
 * @param {Api} api
 * @returns {Promise<number>}
 */
export async function countWithoutRate(api) {
  const summary = await api.get("prices/summary", { channel: "default" }).catch(() => null);
  return summary?.channels[0].without_rate ?? 0;
}

/** @param {number} offers */
export function withoutRateInWords(offers) {
  return `Shoppers do not see ${counted(offers, "offer")} whose currency has no exchange rate.`;
}
