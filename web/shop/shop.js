/** One catalog on one channel: what every page of the storefront starts from. */

import { Api, ApiError } from "../shared/api.js";
import { Events } from "./events.js";

/** @import { Query } from "../shared/api.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { Category, Channel, Page } from "./answers.js" */

/**
 * @typedef {object} Shop
 * @property {Api} api
 * @property {Channel} channel
 * @property {Channel[]} channels
 * @property {Category[]} departments The largest first.
 * @property {Page[]} pages The first few.
 * @property {Events} events
 * @property {(path: string, query?: Query, signal?: AbortSignal) => Promise<any>} read On the channel.
 */

/**
 * What a page of the storefront gives.
 * @typedef {object} View
 * @property {string} title
 * @property {Content} content
 * @property {string | null} [description] For search engines.
 * @property {string} [news] Read aloud once it is shown.
 * @property {() => Content} [filters] For a phone's drawer.
 */

const MOST_PAGES = 100;

/**
 * @param {string} catalog
 * @param {string} wanted A channel's name, or empty for the caller's own.
 * @param {string} key
 * @returns {Promise<Shop>}
 */
export async function openShop(catalog, wanted, key) {
  const api = new Api({ catalog, key });
  /** @type {{ default: string, channels: Channel[] }} */
  const { default: own, channels } = await api.get("channels");
  const channel = channels.find((each) => each.name === (wanted || own));
  if (!channel) throw new ApiError(403, "the channel is out of reach", "channel");

  /** @type {Shop["read"]} */
  const read = (path, query, signal) => api.get(path, { ...query, channel: channel.name }, signal);
  /** @type {[{ categories: Category[] }, { pages: Page[] }]} */
  const [{ categories }, { pages }] = await Promise.all([
    // The shop can do without its menus.
    read("categories", { depth: 1, brand_limit: 0 }).catch(() => ({ categories: [] })),
    api.get("pages", { limit: MOST_PAGES }).catch(() => ({ pages: [] })),
  ]);
  const departments = categories.sort((left, right) => right.count - left.count);
  const events = new Events(api, channel.name);
  return { api, channel, channels, departments, pages, events, read };
}
