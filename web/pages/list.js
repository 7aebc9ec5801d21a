/** Every page of the catalog, with its status. */

import { nothingYet } from "../console/first_feed.js";
import { select, textInput } from "../console/forms.js";
import { card, page, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { hasStatus, route } from "../shared/api.js";
import { element, fill, spoken } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { deferred, empty } from "../shared/states.js";
import { statusBadge, storefrontAddress } from "./stored_page.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Page } from "./stored_page.js" */

const MOST_AT_ONCE = 1000;
const STATUSES = [
  { value: "", label: "Published and drafts" },
  { value: "published", label: "Published" },
  { value: "draft", label: "Drafts" },
];

/**
 * Null before the first import.
 * @param {Api} api
 */
async function readPages(api) {
  /** @type {Page[]} */
  const all = [];
  try {
    for (let offset = 0; offset === all.length; offset += MOST_AT_ONCE) {
      all.push(...(await api.get("pages", { limit: MOST_AT_ONCE, offset })).pages);
    }
  } catch (error) {
    if (hasStatus(error, 404)) return null;
    throw error;
  }
  return all;
}

/**
 * @param {Visit} visit
 * @param {Page[]} rows
 */
function pageTable(visit, rows) {
  /** @param {Page} row */
  const named = ({ slug, title }) => [
    element("a", { class: "page-name", href: visit.link(route`pages/edit/${slug}`) }, title),
    element("p", { class: "soft small" }, slug),
  ];
  /** @param {Page} row */
  const viewLink = ({ slug, title, status }) =>
    status === "published" &&
    visit.catalog.kind === "offers" &&
    element(
      "a",
      { class: "button small", href: storefrontAddress(visit, slug), target: "_blank" },
      icon("external"),
      "View",
      spoken(` ${title} in the storefront`),
    );
  return table({
    label: "Pages",
    rows,
    whenEmpty: empty({ title: "No page matches", symbol: "search" }),
    columns: [
      { title: "Page", cell: named },
      { title: "Status", cell: statusBadge },
      {
        title: "Belongs to",
        cell: (row) => [row.category, row.brand].filter(Boolean).join(" · "),
      },
      { title: "Changed", cell: (row) => when(row.updated_at) },
      { title: "Storefront", kind: "actions", cell: viewLink },
    ],
  });
}

/**
 * @param {Visit} visit
 * @param {Page[]} all
 */
function findable(visit, all) {
  const finder = textInput({
    type: "search",
    placeholder: "Find a page",
    "aria-label": "Find a page",
    oninput: draw,
  });
  const status = select(STATUSES, { "aria-label": "Status", onchange: draw });
  const place = element("div", { class: "page-list" });

  function draw() {
    const wanted = finder.value.trim().toLowerCase();
    const found = all
      .filter((each) => !status.value || each.status === status.value)
      .filter(({ title, slug, category, brand }) =>
        [title, slug, category, brand].join("\n").toLowerCase().includes(wanted),
      );
    fill(place, pageTable(visit, found));
  }

  draw();
  return card(null, element("div", { class: "row page-finder" }, finder, status), place);
}

/** @param {Visit} visit */
export function pageList(visit) {
  const actions = element(
    "a",
    { class: "button primary", href: visit.link("pages/new") },
    icon("plus"),
    "New page",
  );
  const none = empty({
    title: "No pages yet",
    symbol: "page",
    text: "Write one for a sale, a brand or a category. It stays a draft until you publish it.",
  });
  return page(
    { title: "Pages", lead: "Text for shoppers, with the products that go with it.", actions },
    deferred(
      () => readPages(visit.api),
      (all) => {
        if (!all) return nothingYet(visit);
        return all.length > 0 ? findable(visit, all) : card(null, none);
      },
    ),
  );
}
