/** The Pages section: content pages, each with its text and its products. */

import { hasCatalog, nothingYet } from "../console/first_feed.js";
import { page } from "../console/layout.js";
import { pageEditor } from "./editor.js";
import { pageList } from "./list.js";

/** @import { Visit } from "../console/sections.js" */

/** @param {Visit} visit */
export function show(visit) {
  const [action, slug] = visit.path;
  if (!hasCatalog(visit)) return page({ title: "Pages" }, nothingYet(visit));
  if (action === "new") return pageEditor(visit, null);
  return action === "edit" && slug ? pageEditor(visit, slug) : pageList(visit);
}
