/** The pages that editors write. */

import { route, unlessMissing } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { markup } from "../shared/markup.js";
import { withinShop } from "./address.js";

/** @import { Query } from "../shared/api.js" */
/** @import { Page } from "./answers.js" */
/** @import { Shop } from "./shop.js" */

export const HOME_SLUG = "home";

/**
 * @param {Shop} shop
 * @param {string} slug
 * @param {Query} query
 * @param {AbortSignal} signal
 * @returns {Promise<Page | null>}
 */
export function readPage(shop, slug, query, signal) {
  return shop.read(route`pages/${slug}`, query, signal).catch(unlessMissing);
}

/**
 * The page that is attached to just that category, just that brand, or the two together.
 * @param {Shop} shop
 * @param {{ category: string, brand: string }} subject
 * @param {AbortSignal} signal
 */
export async function attachedPage(shop, { category, brand }, signal) {
  if (shop.pages.length === 0 || !(category || brand)) return null;
  /** @type {{ pages: Page[] }} */
  const { pages } = await shop.api.get("pages", { category, brand }, signal);
  const found = pages.find((page) => !page.category === !category && !page.brand === !brand);
  return found ? readPage(shop, found.slug, { limit: 0 }, signal) : null;
}

/** @param {Page} page */
export function pageBody(page) {
  if (!page.html) return null;
  const body = element("div", { class: "prose" }, markup(page.html));
  for (const link of body.querySelectorAll("a")) {
    const address = link.getAttribute("href");
    if (address) link.href = withinShop(address);
  }
  return body;
}
