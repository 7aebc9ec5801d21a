/** A search's results, a category, or a content page: products with their filters. */

import { element, isSafeAddress } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { empty, notice } from "../shared/states.js";
import { here, linkTo, refine, refined, withinShop } from "./address.js";
import { productGrid } from "./cards.js";
import { breadcrumbs, categoryName, lineage } from "./categories.js";
import { attachedPage, pageBody, readPage } from "./content.js";
import { closeDrawer, openDrawer } from "./drawer.js";
import { activeFilters, chips, filterPanel, unfiltered } from "./filters.js";
import { ListingSearch, SORTS } from "./listing_search.js";
import { missingView } from "./obstacles.js";
import { paging } from "./paging.js";

/** @import { Content } from "../shared/dom.js" */
/** @import { Page, Results } from "./answers.js" */
/** @import { Found } from "./listing_search.js" */
/** @import { Shop, View } from "./shop.js" */

/**
 * The brand whose own page this is.
 * @param {ListingSearch} search
 */
function soleBrand({ chosen, category }) {
  const brands = chosen.get("brand") ?? [];
  return brands.length === 1 && !category && !here().has("all") ? brands[0] : "";
}

/** @param {ListingSearch} search */
function titleOf(search) {
  if (search.words.trim()) return `Results for “${search.words.trim()}”`;
  if (search.category) return categoryName(search.category);
  return soleBrand(search) || (search.onSale ? "Sale" : "All products");
}

/**
 * What the search did other than it was asked to.
 * @param {string} words
 * @param {Results} results
 */
function remarks(words, { relaxed, redirect, degraded }) {
  const dropsWords = (relaxed?.steps ?? [relaxed?.reason]).includes("fewer_words");
  const correction = dropsWords
    ? `Nothing has all of “${words}”. These are the closest matches, such as for `
    : `Nothing matches “${words}”. Showing results for `;
  const leadsOn = redirect !== undefined && isSafeAddress(redirect);
  const way =
    leadsOn && element("a", { href: withinShop(redirect) }, `Go to the page for “${words}”`);
  return [
    relaxed && notice("info", correction, element("strong", {}, relaxed.q), "."),
    way && notice("good", "We have a page about this. ", way),
    degraded &&
      words !== "" &&
      notice("warning", "The shop is very busy, so spelling mistakes are not corrected just now."),
  ];
}

/**
 * @param {ListingSearch} search
 * @param {number} total
 */
function toolbar(search, total) {
  const select = element(
    "select",
    { id: "sort", value: search.sort, onchange: (event) => refine({ sort: event.target.value }) },
    element("option", { value: "" }, search.words ? "Best match" : "Recommended"),
    [...SORTS].map(([value, { label }]) => element("option", { value }, label)),
  );
  const active = activeFilters(search).length;
  return element(
    "div",
    { class: "toolbar" },
    element("p", { class: "total soft" }, counted(total, "product")),
    element(
      "button",
      { id: "open-filters", type: "button", "aria-haspopup": "dialog", onclick: openDrawer },
      icon("filter"),
      active > 0 ? `Filters (${active})` : "Filters",
    ),
    element("label", { class: "sort" }, element("span", { class: "soft" }, "Sort by"), select),
  );
}

/**
 * @param {ListingSearch} search
 * @param {number} total
 */
function nothingFound(search, total) {
  /** @type {(text: string, href: string, label: string) => HTMLElement} */
  const state = (text, href, label) =>
    empty({
      title: "No products found",
      text,
      symbol: "search",
      action: element("a", { class: "button", href }, label),
    });
  if (total > 0) return state("The list ends before this page.", refined({}), "Go to its start");
  if (activeFilters(search).length > 0) {
    return state("Nothing fits all of these filters.", unfiltered(search), "Clear the filters");
  }
  const text = search.words
    ? "Check the spelling, or try other words."
    : "There are none here now.";
  return state(text, linkTo({ all: "1" }), "See all products");
}

/**
 * @param {ListingSearch} search
 * @param {Found} found
 * @param {Content} introduction
 */
function productsWithFilters(search, found, introduction) {
  const { shop, words, offset } = search;
  const { total, hits } = found.results;
  const asked = shop.events.searched(words.trim(), total, search.isUnfinished);
  const told = remarks(words.trim(), found.results);
  if (total === 0 && activeFilters(search).length === 0) {
    return element("div", { class: "stack" }, introduction, told, nothingFound(search, total));
  }
  return element(
    "div",
    { class: "listing" },
    element("section", { class: "filters", "aria-label": "Filters" }, filterPanel(search, found)),
    element(
      "div",
      { class: "stack" },
      introduction,
      told,
      toolbar(search, total),
      chips(search),
      hits.length > 0
        ? [productGrid(shop, hits, { offset, search: asked }), paging(search.number, total)]
        : nothingFound(search, total),
    ),
  );
}

/**
 * @param {ListingSearch} search
 * @param {Found} found
 * @param {string} title
 * @param {Page | null} page
 * @param {Content} introduction
 * @returns {View}
 */
function viewOf(search, found, title, page, introduction) {
  const products = counted(found.results.total, "product");
  const above = search.words || search.slug ? [] : lineage(search.category).slice(0, -1);
  const done = { class: "primary drawer-done", onclick: closeDrawer, "data-focus": "done" };
  return {
    title: page?.seo?.title ?? title,
    description: page?.seo?.description,
    news: `${title}: ${products}`,
    content: [
      breadcrumbs(above, search.words ? "Search" : title),
      element("h1", {}, title),
      productsWithFilters(search, found, introduction),
    ],
    filters: () => [filterPanel(search, found), element("button", done, `Show ${products}`)],
  };
}

/**
 * @param {ListingSearch} search
 * @returns {Promise<View>}
 */
async function contentView(search) {
  const page = await readPage(search.shop, search.slug, { limit: 0 }, search.signal);
  if (!page) return missingView("There is no such page", "It may have been taken down.");
  if (page.products) return viewOf(search, await search.run(), page.title, page, pageBody(page));

  const article = element(
    "article",
    { class: "stack" },
    element("h1", {}, page.title),
    pageBody(page),
  );
  return {
    title: page.seo?.title ?? page.title,
    description: page.seo?.description,
    content: [breadcrumbs([], page.title), article],
  };
}

/**
 * @param {Shop} shop
 * @param {AbortSignal} signal
 */
export async function listingView(shop, signal) {
  const search = new ListingSearch(shop, here(), signal);
  if (search.slug) return contentView(search);

  const subject = { category: search.category, brand: soleBrand(search) };
  const [found, page] = await Promise.all([
    search.run(),
    // The products matter more than the text above them.
    search.words ? null : attachedPage(shop, subject, signal).catch(() => null),
  ]);
  signal.throwIfAborted();
  const guide =
    page && element("div", { class: "guide" }, element("h2", {}, page.title), pageBody(page));
  return viewOf(search, found, titleOf(search), page, search.number === 1 && guide);
}
