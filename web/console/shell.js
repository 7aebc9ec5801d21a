/** What surrounds every section: the menu, and the choice of catalog. */

import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { field, select } from "./forms.js";
import { sectionsOf } from "./sections.js";

/** @import { Content } from "../shared/dom.js" */
/** @import { Section, Visit } from "./sections.js" */

/**
 * @param {Visit} visit
 * @param {Section | undefined} section
 */
function catalogChoice(visit, section) {
  const names = new Set([...visit.catalogs.map((each) => each.name), visit.catalog.name]);
  const choice = select([...names], {
    id: "catalog-choice",
    value: visit.catalog.name,
    onchange() {
      const stays = section && !section.needsOffers;
      location.hash = route`#/${choice.value}/${stays ? section.name : "overview"}`;
      // The user may yet choose to stay with unsaved edits, which are to this catalog.
      choice.value = visit.catalog.name;
    },
  });
  return field("Catalog", choice);
}

/**
 * @param {Visit} visit
 * @param {Section | undefined} current
 */
function sectionLinks(visit, current) {
  const links = sectionsOf(visit.catalog).map((section) =>
    element(
      "a",
      { href: visit.link(section.name), "aria-current": section === current ? "page" : null },
      icon(section.symbol),
      section.title,
    ),
  );
  return element("nav", { "aria-label": "Sections" }, links);
}

/**
 * @param {Visit} visit
 * @param {() => void} signOut
 */
function exits(visit, signOut) {
  const name = visit.catalog.name;
  const shop = name === "main" ? "/" : route`/?catalog=${name}`;
  return element(
    "div",
    { class: "exits" },
    visit.catalog.kind === "offers" &&
      element("a", { href: shop, target: "_blank" }, icon("external"), "Storefront"),
    element("button", { type: "button", onclick: () => signOut() }, icon("leave"), "Sign out"),
  );
}

/** @param {HTMLElement} menu Which is folded away on a phone. */
function menuButton(menu) {
  /** @type {HTMLButtonElement} */
  const button = element(
    "button",
    {
      type: "button",
      class: "quiet menu-button",
      "aria-controls": menu.id,
      "aria-expanded": false,
      onclick: () => button.setAttribute("aria-expanded", String(menu.classList.toggle("open"))),
    },
    icon("menu"),
    "Menu",
  );
  return button;
}

/**
 * @param {Visit} visit
 * @param {Section | undefined} section
 * @param {Content} content
 * @param {() => void} signOut
 */
export function shell(visit, section, content, signOut) {
  const main = element("main", { class: "content", tabindex: -1 }, content);
  const logo = element("img", { src: "/assets/shared/logo.svg", alt: "", width: 28, height: 28 });
  const menu = element(
    "div",
    { class: "menu", id: "menu" },
    catalogChoice(visit, section),
    sectionLinks(visit, section),
    exits(visit, signOut),
  );
  return element(
    "div",
    { class: "shell" },
    element(
      "header",
      { class: "sidebar" },
      element(
        "button",
        { type: "button", class: "skip", onclick: () => main.focus() },
        "Skip to content",
      ),
      element("a", { class: "brand", href: visit.link("overview") }, logo, "Aisle"),
      menuButton(menu),
      menu,
    ),
    main,
  );
}
