/** A page as the API has it, and what both the list and the editor do with one. */

import { ask, toast } from "../console/actions.js";
import { badge } from "../console/layout.js";
import { ApiError, hasStatus, queryString, route } from "../shared/api.js";
import { element } from "../shared/dom.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */

/** @typedef {string | string[]} Names With commas, or as a list. */
/**
 * @typedef {object} StoredSearch
 * @property {string} [q]
 * @property {string} [match]
 * @property {string} [filter]
 * @property {Names} [sort]
 * @property {Names} [facets]
 * @property {number} [facet_limit]
 * @property {Names} [variants]
 * @property {string} [group]
 * @property {number} [limit]
 */
/**
 * @typedef {object} Seo
 * @property {string | null} [title]
 * @property {string | null} [description]
 * @property {string | null} [canonical]
 * @property {string | null} [image]
 * @property {boolean} [noindex]
 */
/**
 * @typedef {object} Page
 * @property {string} slug
 * @property {string} title
 * @property {"draft" | "published"} status
 * @property {string} [body]
 * @property {Seo} [seo]
 * @property {StoredSearch | null} [search]
 * @property {string | null} [category]
 * @property {string | null} [brand]
 * @property {string} [updated_at]
 */

const MEMBER_LABELS = new Map([
  ["search: ", "Products: "],
  ["seo: canonical", "The canonical address"],
  ["seo: image", "The picture for sharing"],
  ["seo: title", "The title for search engines"],
  ["seo: description", "The description"],
  ["body", "The text"],
]);

/**
 * The server names a page's members, where the form has fields.
 * @param {unknown} error
 */
export function inFormsWords(error) {
  if (!(error instanceof ApiError)) return error;
  const [member = "", label = ""] =
    [...MEMBER_LABELS].find(([start]) => error.message.startsWith(start)) ?? [];
  return new ApiError(error.status, label + error.message.slice(member.length), error.parameter);
}

/** @param {string} slug */
export function pagePath(slug) {
  return route`pages/${slug}`;
}

/**
 * @param {Visit} visit
 * @param {string} slug
 */
export function storefrontAddress({ catalog }, slug) {
  return `/${queryString({ catalog: catalog.name === "main" ? "" : catalog.name, page: slug })}`;
}

/** @param {Page} page */
export function statusBadge({ status }) {
  return status === "published" ? badge("Published", "good") : badge("Draft");
}

/**
 * @param {Api} api
 * @param {Page} page
 * @param {string} tag Of the version that the editor has seen.
 * @param {() => void} onDeleted
 */
export function askToDelete(api, { slug, title, status }, tag, onDeleted) {
  async function submit() {
    try {
      await api.call("DELETE", pagePath(slug), { headers: { "If-Match": tag } });
    } catch (error) {
      if (hasStatus(error, 412))
        throw new Error(
          "Somebody else has changed this page meanwhile, so it was kept. Open it again to see their version.",
          { cause: error },
        );
      if (!hasStatus(error, 404)) throw error;
    }
    toast(`“${title}” is deleted.`);
    onDeleted();
  }

  const effect = status === "published" ? "Shoppers lose it at once. " : "";
  ask(
    { title: `Delete “${title}”?`, label: "Delete", submit, isDangerous: true },
    element("p", {}, `${effect}This cannot be undone.`),
  );
}
