/** The header and the footer. Before a shop is open, they have only the name. */

import { element, spoken } from "../shared/dom.js";
import { labelOf } from "../shared/format.js";
import { here, linkTo, refine } from "./address.js";
import { isWithin } from "./categories.js";
import { HOME_SLUG } from "./content.js";
import { taxNote } from "./prices.js";
import { SearchBox } from "./search_box.js";

/** @import { Content } from "../shared/dom.js" */
/** @import { Move } from "./address.js" */
/** @import { Channel } from "./answers.js" */
/** @import { Shop } from "./shop.js" */

const MOST_DEPARTMENTS = 7;
const MOST_PAGES = 8;

function wordmark() {
  const logo = element("img", { src: "/assets/shared/logo.svg", alt: "", width: 32, height: 32 });
  return element("a", { class: "wordmark", href: linkTo() }, logo, "Aisle");
}

/** @param {Channel} channel */
function channelLabel({ name, currency }) {
  const isCode = name.length <= 3;
  const label = name === "default" ? "Standard" : isCode ? name.toUpperCase() : labelOf(name);
  return currency ? `${label} · ${currency}` : label;
}

/** @param {Shop} shop */
function channelSwitch({ channel, channels }) {
  const options = channels.map((each) =>
    element("option", { value: each.name }, channelLabel(each)),
  );
  const select = element("select", { id: "channel", value: channel.name }, options);
  select.addEventListener("change", () => {
    const keepsCurrency = channels[select.selectedIndex]?.currency === channel.currency;
    refine({ channel: select.value, ...(keepsCurrency ? {} : { min: null, max: null }) });
  });
  return element("label", { class: "channel" }, spoken("Region and currency"), select);
}

/** @param {Shop} shop */
function departmentLinks(shop) {
  return shop.departments.slice(0, MOST_DEPARTMENTS).map(({ name, path }) => ({
    path,
    link: element("a", { href: linkTo({ category: path }) }, name),
  }));
}

/**
 * `follow` makes it agree with the address.
 * @param {Shop | undefined} shop
 * @param {() => void} skip
 * @returns {{ content: Content, follow: (move: Move) => void }}
 */
export function header(shop, skip) {
  if (!shop) return { content: element("div", { class: "width bar" }, wordmark()), follow() {} };

  const box = new SearchBox(shop);
  const departments = departmentLinks(shop);
  const content = [
    element("button", { type: "button", class: "skip", onclick: skip }, "Skip to the content"),
    element(
      "div",
      { class: "width bar" },
      wordmark(),
      box.form,
      shop.channels.length > 1 && channelSwitch(shop),
    ),
    element(
      "nav",
      { class: "width departments", "aria-label": "Departments" },
      element("a", { href: linkTo({ all: "1" }) }, "All products"),
      departments.map(({ link }) => link),
    ),
  ];

  /** @param {Move} move */
  function follow(move) {
    if (move !== "typing") box.reset(here().get("q") ?? "");
    for (const { path, link } of departments) {
      link.ariaCurrent = isWithin(here().get("category") ?? "", path) ? "true" : null;
    }
  }
  return { content, follow };
}

/**
 * @param {string} title
 * @param {HTMLAnchorElement[]} links
 */
function linkColumn(title, links) {
  if (links.length === 0) return null;
  return element("nav", { "aria-label": title }, element("h2", {}, title), links);
}

/** @param {Shop} [shop] */
export function footer(shop) {
  const pages = (shop?.pages ?? [])
    .filter(({ slug }) => slug !== HOME_SLUG)
    // Pages that are attached to a category can also be found there.
    .sort((left, right) => Number(left.category !== null) - Number(right.category !== null))
    .slice(0, MOST_PAGES)
    .map(({ slug, title }) => element("a", { href: linkTo({ page: slug }) }, title));
  const departments = shop ? departmentLinks(shop).map(({ link }) => link) : [];
  const about = ["A reference storefront, which takes no payments. ", shop && taxNote(shop)];
  return element(
    "div",
    { class: "width" },
    element("div", { class: "stack" }, wordmark(), element("p", { class: "soft" }, about)),
    linkColumn("Shop", departments),
    linkColumn("Read more", pages),
    linkColumn("For staff", [element("a", { href: "/admin" }, "Console")]),
  );
}
