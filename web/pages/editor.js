/** Writes a page beside its preview, and saves, publishes or deletes it. */

import { button, toast } from "../console/actions.js";
import { areSame, withChanges } from "../console/changes.js";
import { readTagged, whileStill } from "../console/editing.js";
import { form } from "../console/forms.js";
import { card, facts, page, when } from "../console/layout.js";
import { ApiError, hasStatus, route } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { deferred, empty } from "../shared/states.js";
import { afterPause } from "../shared/timing.js";
import { pageFields } from "./fields.js";
import { previewCard } from "./preview.js";
import {
  askToDelete,
  inFormsWords,
  pagePath,
  statusBadge,
  storefrontAddress,
} from "./stored_page.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Configuration } from "../console/catalog.js" */
/** @import { Tagged } from "../console/editing.js" */
/** @import { Page } from "./stored_page.js" */

const PREVIEW_PAUSE_MILLISECONDS = 300;

/** @type {Page} */
const BLANK = { slug: "", title: "", status: "draft" };

/** @type {[keyof Page, string][]} */
const PARTS = [
  ["title", "Title"],
  ["status", "Status"],
  ["body", "Text"],
  ["category", "Category"],
  ["brand", "Brand"],
  ["search", "Products"],
  ["seo", "Search engines"],
];

/**
 * @param {Visit} visit
 * @param {string} slug
 * @returns {Promise<Tagged<Page> | null>}
 */
function readPage(visit, slug) {
  return readTagged(visit.api, pagePath(slug), { limit: 0 });
}

/**
 * @param {Page} opened
 * @param {Page} now
 */
function theirChanges(opened, now) {
  const changed = PARTS.filter(([member]) => !areSame(opened[member], now[member]));
  const shown = (/** @type {unknown} */ value) =>
    typeof value === "string" ? element("pre", {}, value || "Emptied") : "Changed";
  return card(
    { title: "What they changed" },
    facts(changed.map(([member, label]) => [label, shown(now[member])])),
  );
}

/**
 * @param {Visit} visit
 * @param {Tagged<Page>} stored
 */
function statusLine(visit, { value, tag }) {
  const isInShop = value.status === "published" && visit.catalog.kind === "offers";
  return element(
    "div",
    { class: "heading" },
    element(
      "div",
      { class: "row" },
      statusBadge(value),
      element("span", { class: "soft" }, "Saved ", when(value.updated_at)),
    ),
    element(
      "div",
      { class: "row" },
      isInShop &&
        element(
          "a",
          { class: "button", href: storefrontAddress(visit, value.slug), target: "_blank" },
          icon("external"),
          "View in the storefront",
        ),
      button("Delete", () => askToDelete(visit.api, value, tag, () => visit.go("pages")), {
        look: "danger",
        symbol: "trash",
      }),
    ),
  );
}

/**
 * @param {Visit} visit
 * @param {Configuration} configuration
 * @param {Tagged<Page> | null} opened Null for a new page.
 */
function workbench(visit, configuration, opened) {
  const first = opened?.value ?? BLANK;
  const fields = pageFields(visit, configuration, first);
  const untouched = fields.read();
  const theirs = element("div", { class: "page-conflict", hidden: true });
  const isPublished = first.status === "published";
  let stored = opened;
  let flipsStatus = false;
  const preview = previewCard(visit, configuration, typed);

  function typed() {
    const now = fields.read();
    const changed = withChanges(stored?.value ?? first, untouched, now);
    // A page that had products through its category alone needs a search once that is gone.
    const lostItsProducts = now.search && !changed.search && !changed.category && !changed.brand;
    return lostItsProducts ? { ...changed, search: {} } : changed;
  }

  async function explainConflict() {
    if (!opened)
      return new ApiError(
        409,
        "Another page has that name in its address; choose a different one",
        "slug",
      );
    stored = await readPage(visit, first.slug);
    theirs.hidden = !stored;
    if (!stored)
      return new Error(
        "Somebody else has deleted this page meanwhile. Save again to bring it back.",
      );
    fill(theirs, theirChanges(first, stored.value));
    preview.refresh();
    return new Error(
      "Somebody else has changed this page meanwhile, so nothing was saved. " +
        "Save again to add your changes to theirs; where you both changed a field, yours wins.",
    );
  }

  async function submit() {
    const body = {
      ...typed(),
      ...(flipsStatus && { status: isPublished ? "draft" : "published" }),
    };
    try {
      await visit.api.call("PUT", pagePath(body.slug), { body, headers: whileStill(stored) });
    } catch (error) {
      throw hasStatus(error, 412) ? await explainConflict() : inFormsWords(error);
    }
    toast(
      body.status === "published"
        ? "The page is saved, and shoppers see it."
        : "The page is saved as a draft, which shoppers do not see.",
    );
    visit.go(route`pages/edit/${body.slug}`);
  }

  const flip = element("button", {}, isPublished ? "Unpublish" : "Publish");
  const shown = form(
    { submit, label: isPublished ? "Save" : "Save draft", buttons: flip },
    fields.shown,
    theirs,
  );
  shown.addEventListener("submit", (event) => (flipsStatus = event.submitter === flip), {
    capture: true,
  });
  shown.addEventListener("input", afterPause(preview.refresh, PREVIEW_PAUSE_MILLISECONDS));
  visit.guard(() => !areSame(untouched, fields.read()));
  return [
    opened && statusLine(visit, opened),
    element("div", { class: "page-editor" }, shown, preview.shown),
  ];
}

/**
 * @param {Visit} visit
 * @param {string | null} slug Null for a new page.
 */
export function pageEditor(visit, slug) {
  const load = () =>
    Promise.all([visit.api.get("config"), slug === null ? null : readPage(visit, slug)]);
  const content = deferred(load, ([configuration, stored]) => {
    if (slug === null || stored) return workbench(visit, configuration, stored);
    return card(null, empty({ title: "There is no such page", text: "It may have been deleted." }));
  });
  return page(
    {
      title: slug === null ? "New page" : "Edit page",
      back: { label: "Pages", href: visit.link("pages") },
    },
    content,
  );
}
