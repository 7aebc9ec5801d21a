/** Review: what waits for a decision, the sources, the releases, and uploads. */

import { page } from "../console/layout.js";
import { attention } from "./attention.js";
import { uploadLink } from "./parts.js";
import { releaseHistory } from "./releases.js";
import { sourceList } from "./source_list.js";
import { sourcePage } from "./source_page.js";
import { uploadPage } from "./upload.js";

/** @import { Visit } from "../console/sections.js" */

const FIRST_TAB = { label: "Needs attention", path: "review", content: attention };
const TABS = [
  FIRST_TAB,
  { label: "Sources", path: "review/sources", content: sourceList },
  { label: "Releases", path: "review/releases", content: releaseHistory },
];

/** @param {Visit} visit */
export function show(visit) {
  const [place, name] = visit.path;
  if (place === "upload") return uploadPage(visit);
  if (place === "sources" && name) return sourcePage(visit, name);

  const current = TABS.find(({ path }) => path === `review/${place}`) ?? FIRST_TAB;
  const tabs = TABS.map((tab) => ({
    label: tab.label,
    href: visit.link(tab.path),
    isCurrent: tab === current,
  }));
  return page(
    {
      title: "Review",
      lead: "What the feeds bring, and what goes live.",
      tabs,
      actions: uploadLink(visit),
    },
    current.content(visit),
  );
}
