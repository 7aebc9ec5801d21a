/** The home page: the page `home` or a welcome, the departments, and shelves of products. */

import { quoted } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { picture } from "../shared/picture.js";
import { linkTo } from "./address.js";
import { FOR_CARDS, sectionHeading, shelf, SHELF_LENGTH } from "./cards.js";
import { HOME_SLUG, pageBody, readPage } from "./content.js";
import { ON_SALE } from "./listing_search.js";

/** @import { Page, Results } from "./answers.js" */
/** @import { Shop, View } from "./shop.js" */

const MOST_TILES = 6;
const HERO_PICTURES = 3;

/**
 * @param {Page | null} page
 * @param {Results} all
 * @param {Results} reduced
 * @param {string[]} images
 */
function hero(page, all, reduced, images) {
  const welcome = `Search and compare ${counted(all.total, "product")}, and find the best price.`;
  const words = element(
    "div",
    { class: "hero-words" },
    element("h1", {}, page?.title ?? "Good things, easy to find"),
    page ? pageBody(page) : element("p", {}, welcome),
    element(
      "div",
      { class: "row" },
      element("a", { class: "button", href: linkTo({ all: "1" }) }, "Start shopping"),
      reduced.total > 0 &&
        element("a", { class: "button outline", href: saleLink() }, "See the sale"),
    ),
  );
  const pictures = images.slice(0, HERO_PICTURES).map((image) => picture(image));
  const hasPictures = pictures.length === HERO_PICTURES;
  return element(
    "section",
    { class: "hero" },
    words,
    hasPictures && element("div", { class: "hero-pictures" }, pictures),
  );
}

function saleLink() {
  return linkTo({ sale: "1", sort: "discount" });
}

/**
 * @param {Shop} shop
 * @param {AbortSignal} signal
 */
function readTiles(shop, signal) {
  const tiles = shop.departments.slice(0, MOST_TILES).map(async (department) => {
    const filter = `category = ${quoted(department.path)} AND images EXISTS`;
    /** @type {Results} */
    const { hits } = await shop.read("search", { filter, fields: "images", limit: 2 }, signal);
    return { ...department, images: hits.flatMap((hit) => hit.images?.[0] ?? []) };
  });
  return Promise.all(tiles);
}

/** @param {Awaited<ReturnType<typeof readTiles>>} tiles */
function departmentTiles(tiles) {
  if (tiles.length < 2) return null;
  const links = tiles.map(({ name, path, count, images }) =>
    element(
      "a",
      { href: linkTo({ category: path }) },
      picture(images[0]),
      element("strong", {}, name),
      element("span", { class: "soft small" }, counted(count, "product")),
    ),
  );
  return element(
    "section",
    { class: "shelf" },
    sectionHeading("Shop by department"),
    element("div", { class: "tiles" }, links),
  );
}

/**
 * @param {Shop} shop
 * @param {AbortSignal} signal
 * @returns {Promise<View>}
 */
export async function homeView(shop, signal) {
  const forShelf = { ...FOR_CARDS, limit: SHELF_LENGTH };
  const forSale = { ...forShelf, filter: `${ON_SALE} AND availability != out_of_stock` };
  /** @type {(query: typeof forShelf) => Promise<Results>} */
  const search = (query) => shop.read("search", query, signal);
  const [page, all, reduced, tiles] = await Promise.all([
    readPage(shop, HOME_SLUG, forShelf, signal),
    search({ ...forShelf, limit: 2 * SHELF_LENGTH }),
    search(forSale),
    readTiles(shop, signal),
  ]);
  const images = [
    ...tiles.map((tile) => tile.images[1]),
    ...all.hits.map((hit) => hit.images?.[0]),
  ];
  shop.events.searched("");
  return {
    title: page?.seo?.title ?? page?.title ?? "Home",
    description: page?.seo?.description,
    content: [
      hero(page, all, reduced, [...new Set(images.flatMap((image) => image ?? []))]),
      departmentTiles(tiles),
      shelf(shop, "Featured", page?.products?.hits ?? [], linkTo({ page: HOME_SLUG })),
      shelf(shop, "On sale now", reduced.hits, saleLink()),
      shelf(shop, "From our range", all.hits, linkTo({ all: "1" })),
    ],
  };
}
