/** A key's role and limits, in words. */

import { moment } from "../shared/format.js";

/**
 * @typedef {object} Key
 * @property {string} id
 * @property {"search" | "write" | "admin"} role
 * @property {string | null} name
 * @property {string[] | null} catalogs
 * @property {string[] | null} channels
 * @property {string[] | null} sources
 * @property {string | null} filter
 * @property {string | null} rate_limit
 * @property {string | null} expires_at
 * @property {string} created_at
 */

export const ROLES = {
  search: "Searches as a shopper, and sends events. For a storefront.",
  write: "Also adds, changes and deletes offers. For a warehouse or a shop system.",
  admin: "Does everything, and signs in to this console.",
};

/** @type {Record<string, string>} */
export const PERIODS = { s: "a second", m: "a minute", h: "an hour", d: "a day" };

/** @param {string} limit Such as 100/s or 50/10s. */
function rateInWords(limit) {
  const [requests, period = ""] = limit.split("/");
  return `${requests} requests ${PERIODS[period] ?? `in ${period}`}`;
}

/**
 * @param {Key} key
 * @returns {string[]}
 */
export function limitsOf({ catalogs, channels, sources, filter, rate_limit }) {
  return [
    catalogs && `Catalogs: ${catalogs.join(", ")}`,
    channels && `Channels: ${channels.includes("*") ? "all" : channels.join(", ")}`,
    sources && `Sources: ${sources.join(", ")}`,
    filter && `Only where ${filter}`,
    rate_limit && `At most ${rateInWords(rate_limit)}`,
  ].flatMap((limit) => (limit ? [limit] : []));
}

/**
 * What keeps the signed-in key from dealing with every other, or nothing.
 * @param {Key} own
 */
export function reachOf({ catalogs, expires_at, rate_limit }) {
  const limits = [
    catalogs && `opens only ${catalogs.join(", ")}`,
    expires_at && `expires on ${moment(expires_at)}`,
    rate_limit && `allows ${rateInWords(rate_limit)}`,
  ];
  return limits.filter(Boolean).join(" and ");
}
