/** The page as it is typed, rendered by the server, with the products that it would have. */

import { channelSelect, recordFields, titleOf } from "../console/catalog.js";
import { card } from "../console/layout.js";
import { hasStatus } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { count, counted, labelOf, money, sentence } from "../shared/format.js";
import { markup } from "../shared/markup.js";
import { picture } from "../shared/picture.js";
import { deferred, empty, messageOf, notice } from "../shared/states.js";
import { inFormsWords, pagePath } from "./stored_page.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Configuration, Hit, Results } from "../console/catalog.js" */
/** @import { Page } from "./stored_page.js" */

/** @typedef {Page & { html: string, products: Results | null }} Rendered */

const MOST_SHOWN = 12;

/** @param {Hit} hit */
function productTile(hit) {
  return element(
    "li",
    {},
    picture(hit.images?.[0]),
    element("p", { class: "preview-title" }, titleOf(hit)),
    element("strong", {}, hit.price ? money(hit.price, hit.currency) : "No price"),
  );
}

/** @param {Hit} hit */
function recordTile(hit) {
  return element(
    "li",
    { class: "preview-record" },
    element("strong", {}, titleOf(hit)),
    recordFields(hit),
  );
}

/**
 * @param {Results} found
 * @param {boolean} areOffers
 */
function products({ total, hits, facets = {}, warnings = [] }, areOffers) {
  const filters = Object.keys(facets).map(labelOf).join(", ");
  const summary = [
    counted(total, areOffers ? "product" : "record"),
    hits.length < total && `the first ${count(hits.length)} are shown here`,
  ];
  return [
    warnings.map((warning) => notice("warning", sentence(warning))),
    total === 0
      ? notice(
          "warning",
          "No product fits now. Check the category, the brand, the words and the condition.",
        )
      : element(
          "p",
          { class: "soft small preview-count" },
          summary.filter(Boolean).join(", "),
          filters && `. Filters: ${filters}`,
        ),
    hits.length > 0 &&
      element(
        "ul",
        { class: "preview-products", "aria-label": "Products of the page" },
        hits.map(areOffers ? productTile : recordTile),
      ),
  ];
}

/**
 * @param {Rendered} page
 * @param {boolean} areOffers
 */
function rendering(page, areOffers) {
  const text = element("div", { class: "prose" }, markup(page.html));
  // Following a link would leave the editor, and a heading here is none of the console's.
  for (const link of text.querySelectorAll("a")) link.target = "_blank";
  for (const heading of text.querySelectorAll("h2, h3, h4, h5, h6"))
    heading.setAttribute("aria-level", "4");
  return element(
    "div",
    { class: "stack preview" },
    element("h3", { class: "preview-heading" }, page.title),
    page.html && text,
    page.products && products(page.products, areOffers),
  );
}

/**
 * @param {Visit} visit
 * @param {Configuration} configuration
 * @param {() => Page} read
 */
export function previewCard(visit, configuration, read) {
  const areOffers = visit.catalog.kind === "offers";
  const channel = channelSelect(configuration, "");

  /** @returns {Promise<Rendered | Error | null>} */
  async function load() {
    const page = read();
    if (!page.title.trim() && !page.body && !page.search) return null;
    const body = { ...page, slug: "preview", title: page.title.trim() || "Untitled" };
    const query = {
      channel: channel.value,
      limit: Math.min(page.search?.limit ?? MOST_SHOWN, MOST_SHOWN),
    };
    try {
      return await visit.api.call("POST", `${pagePath(body.slug)}/preview`, {
        body,
        query,
        signal: visit.signal,
      });
    } catch (error) {
      if (hasStatus(error, 400, 413)) return /** @type {Error} */ (inFormsWords(error));
      throw error;
    }
  }

  const place = deferred(load, (page) => {
    if (page === null)
      return empty({
        title: "Nothing to show yet",
        symbol: "page",
        text: "The page appears here as you write it.",
      });
    return page instanceof Error ? notice("warning", messageOf(page)) : rendering(page, areOffers);
  });
  channel.addEventListener("change", place.reload);
  const actions =
    channel.options.length > 1 && element("label", { class: "row soft small" }, "Channel", channel);
  return { shown: card({ title: "Preview", actions }, place), refresh: place.reload };
}
