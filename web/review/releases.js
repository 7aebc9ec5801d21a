/** The releases that are kept, and going back to one. */

import { ask, button, toast } from "../console/actions.js";
import { field, select } from "../console/forms.js";
import { badge, card, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { element } from "../shared/dom.js";
import { count, labelOf, MISSING, moment } from "../shared/format.js";
import { deferred, empty } from "../shared/states.js";
import { listReleases } from "./answers.js";
import { sourceLink } from "./parts.js";
import { announce } from "./source_actions.js";
import { nounsOf, throwPlainly } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Release, Report } from "./answers.js" */

const MOST_NAMED = 3;

/**
 * @param {Visit} visit
 * @param {Release} release
 */
function changedSources(visit, { changed }) {
  const links = changed
    .slice(0, MOST_NAMED)
    .map((name, index) => [index > 0 && ", ", sourceLink(visit, name)]);
  const more = changed.length > MOST_NAMED && ` and ${count(changed.length - MOST_NAMED)} more`;
  return changed.length > 0 ? element("span", { class: "review-text" }, links, more) : MISSING;
}

/**
 * @param {Visit} visit
 * @param {Release[]} releases
 * @param {Release} wanted
 */
function askToGoBack(visit, releases, { release, created_at }) {
  const later = releases.filter((each) => each.release > release);
  const names = [...new Set(later.flatMap((each) => each.changed))].sort();
  const scope = select([
    { value: "", label: "All sources" },
    ...names.map((value) => ({ value, label: `Only ${value}` })),
  ]);

  async function submit() {
    const [live] = await listReleases(visit.api);
    if (live?.release === releases[0]?.release) {
      /** @type {Report} */
      const report = await visit.api
        .post("releases/rollback", { release, source: scope.value || null })
        .catch(throwPlainly);
      if (scope.value) announce(visit, scope.value, report);
      else
        toast(
          `Release ${report.release} is live, with the ${visit.catalog.kind} of release ${release}.`,
        );
    } else {
      toast(
        `Nothing was rolled back. Release ${live?.release} has gone live meanwhile; look at it first.`,
        "bad",
      );
    }
    visit.reload();
  }

  ask(
    { title: `Go back to release ${release}?`, label: "Roll back", isDangerous: true, submit },
    element(
      "p",
      {},
      `The feeds of ${moment(created_at)} go live again at once. Settings and rules stay as they are. ` +
        "This makes a new release, so you can undo it.",
    ),
    field(
      "What goes back",
      scope,
      "With all sources, one that was added since is emptied, and one that was removed returns.",
    ),
  );
}

/**
 * @param {Visit} visit
 * @param {Release[]} releases
 */
function releaseTable(visit, releases) {
  const isLive = (/** @type {Release} */ row) => row === releases[0];
  return table({
    label: "Releases",
    rows: releases,
    whenEmpty: empty({
      title: "There are no releases yet",
      text: "The first import makes one.",
      symbol: "history",
    }),
    columns: [
      {
        title: "Release",
        cell: (row) =>
          element(
            "span",
            { class: "row" },
            element("strong", {}, row.release),
            isLive(row) && badge("Live", "good"),
          ),
      },
      { title: "Made", cell: (row) => when(row.created_at) },
      {
        title: "Cause",
        cell: ({ cause, restores }) => labelOf(cause) + (restores ? ` to release ${restores}` : ""),
      },
      { title: "Changed sources", cell: (row) => changedSources(visit, row) },
      {
        title: `${nounsOf(visit.catalog).title} from feeds`,
        kind: "number",
        cell: (row) => count(row.offers),
      },
      {
        title: "Actions",
        kind: "actions",
        cell: (row) =>
          !isLive(row) &&
          button("Go back", () => askToGoBack(visit, releases, row), {
            look: "small",
            symbol: "history",
            subject: `to release ${row.release}`,
          }),
      },
    ],
  });
}

/** @param {Visit} visit */
export function releaseHistory(visit) {
  return deferred(
    () => listReleases(visit.api),
    (releases) =>
      card(
        {
          title: "Release history",
          lead: "A release is what was live after an import or a decision. The latest few are kept.",
        },
        releaseTable(visit, releases),
      ),
  );
}
