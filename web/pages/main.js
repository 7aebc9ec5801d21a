/** The Pages section: content pages, each with its text and its products. */

import { page } from "../console/layout.js";
import { nothingYet } from "../search/catalog.js";
import { pageEditor } from "./editor.js";
import { pageList } from "./list.js";

/** @import { Visit } from "../console/sections.js" */

/** @param {Visit} visit */
export function show(visit) {
  const [action, slug] = visit.path;
  if (!visit.catalogs.includes(visit.catalog)) return page({ title: "Pages" }, nothingYet(visit));
  if (action === "new") return pageEditor(visit, null);
  return action === "edit" && slug ? pageEditor(visit, slug) : pageList(visit);
}
