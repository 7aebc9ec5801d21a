/** What shoppers did, and exact figures on the catalog. */

import { hasCatalog, nothingYet } from "../console/first_feed.js";
import { page } from "../console/layout.js";
import { explorer } from "./explorer.js";
import { periodQuery } from "./period.js";
import { popularity } from "./popularity.js";
import { reports } from "./reports.js";
import { summary } from "./summary.js";

/** @import { Visit } from "../console/sections.js" */

const TABS = [
  { name: "summary", label: "Summary", show: summary, hasPeriod: true },
  { name: "reports", label: "Reports", show: reports, hasPeriod: true },
  { name: "popularity", label: "Popularity", show: popularity },
  { name: "explorer", label: "Explorer", show: explorer },
];

/** @param {Visit} visit */
export function show(visit) {
  const heading = {
    title: "Analytics",
    lead: "What shoppers did, and exact figures on the catalog.",
  };
  if (!hasCatalog(visit)) return page(heading, nothingYet(visit, "Nothing to count yet"));

  const usual = visit.catalog.kind === "records" ? TABS[TABS.length - 1] : TABS[0];
  const current = TABS.find(({ name }) => name === visit.path[0]) ?? usual;
  const linkTo = (/** @type {typeof current} */ tab) =>
    visit.link(
      `analytics/${tab.name}`,
      tab.hasPeriod && current.hasPeriod ? periodQuery(visit) : {},
    );
  const tabs = TABS.map((tab) => ({
    label: tab.label,
    href: linkTo(tab),
    isCurrent: tab === current,
  }));
  const whole = page({ ...heading, tabs }, current.show(visit));

  // A period that is chosen here comes along to the next tab.
  whole.addEventListener("change", () => {
    whole
      .querySelectorAll(".tabs a")
      .forEach((link, place) => link.setAttribute("href", linkTo(TABS[place])));
  });
  return whole;
}
