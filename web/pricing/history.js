/** Who changed the pricing and when, what each version changed, and the way back to one. */

import { button, toast } from "../console/actions.js";
import { badge, card, facts, page } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { moment } from "../shared/format.js";
import { empty } from "../shared/states.js";
import { changedFacts, differenceTable, differences } from "./differences.js";
import { previewEffect } from "./effect.js";
import { readExactly } from "./exact.js";
import { loaded } from "./loaded.js";
import { previewedDialog } from "./previewed.js";
import { loadPricing, pricingOf } from "./section.js";
import { valueFacts } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Scalar } from "./exact.js" */
/** @import { Section } from "./section.js" */

/** @typedef {{ created_at: string, author: string, cause: string }} Entry */
/** @typedef {Entry & { pricing: Section, fetched_rates?: Record<string, Scalar> }} Version */

const PAGE_LENGTH = 50;

/** @type {[RegExp, string][]} */
const CAUSES = [
  [/^add rule /, "Added the rule "],
  [/^change feed_tax_channel$/, "Changed the tax in feed prices"],
  [/^change /, "Changed the "],
  [/^delete rule /, "Deleted the rule "],
  [/^restore /, "Restored "],
  [/^rates of /, "Fetched the rates of "],
  [/^approve /, "Approved "],
  [/^load /, "Loaded "],
  [/^clear /, "Cleared "],
  [/^replace$/, "Changed channels, rates or other settings"],
  [/^apply$/, "Applied a configuration file"],
  [/^sample$/, "Added the sample's pricing"],
  [/^drop the sample$/, "Removed the sample's pricing"],
];

/** @param {Entry} entry */
function causeOf({ cause }) {
  const found = CAUSES.find(([pattern]) => pattern.test(cause));
  return found ? cause.replace(...found) : cause;
}

/**
 * Gives an author the name of its key, where that has one and this key may see it.
 * @param {Api} api
 * @returns {Promise<(author: string) => string>}
 */
async function loadAuthors(api) {
  /** @type {{ keys: { id: string, name?: string | null }[] }} */
  const { keys } = await api.get("/v1/keys");
  const names = new Map(keys.map(({ id, name }) => [`key ${id}`, name]));
  return (author) => names.get(author) || author;
}

/** @param {Visit} visit */
export function historyList(visit) {
  const before = visit.query.get("before");
  /** @type {() => Promise<{ versions: (Entry & { version: number })[] }>} */
  const loadEntries = () => visit.api.get("pricing/versions", { limit: PAGE_LENGTH, before });
  const load = () => Promise.all([loadEntries(), loadAuthors(visit.api)]);
  /** @type {(label: string, version?: number) => HTMLElement} */
  const pageLink = (label, version) =>
    element(
      "a",
      { class: "button", href: visit.link("pricing/history", { before: version }) },
      label,
    );

  return loaded(visit, load, ([{ versions }, nameOf]) => {
    const oldest = versions.at(-1)?.version ?? 1;
    return card(
      {
        title: "History",
        lead: "Every change of the pricing. Open one to see what it did, or to go back to it.",
      },
      table({
        label: "Versions",
        rows: versions,
        whenEmpty: empty({ title: "No changes yet", symbol: "history" }),
        columns: [
          {
            title: "Change",
            cell: (entry) => [
              element(
                "a",
                { href: visit.link(`pricing/history/${entry.version}`) },
                causeOf(entry),
              ),
              !before && entry === versions[0] && [" ", badge("In use", "good")],
            ],
          },
          { title: "Who", cell: ({ author }) => nameOf(author) },
          { title: "When", cell: (entry) => moment(entry.created_at) },
          { title: "Version", kind: "number", cell: ({ version }) => version },
        ],
      }),
      (before || oldest > 1) &&
        element(
          "div",
          { class: "row" },
          before && pageLink("Newest"),
          oldest > 1 && pageLink("Older", oldest),
        ),
    );
  });
}

/**
 * @param {Api} api
 * @param {string | number} number
 * @returns {Promise<Version>}
 */
async function loadVersion(api, number) {
  return readExactly(await api.send("GET", route`pricing/versions/${number}`));
}

/**
 * @param {Visit} visit
 * @param {string} number
 * @param {Section} section
 */
function askToRestore(visit, number, section) {
  async function preview() {
    const current = await loadPricing(visit.api);
    const restored = pricingOf(section, current.currency);
    const found = differences(current, restored);
    if (found.length === 0)
      throw new Error("the rules, channels and rates are already as in this version");

    async function commit() {
      await visit.api.send("POST", route`pricing/versions/${number}/restore`, {
        headers: { "If-Match": current.tag },
      });
      toast(`Version ${number} is restored.`);
      visit.go("pricing/history");
    }

    const channels = new Set([...current.channels.keys(), ...restored.channels.keys()]);
    const content = [
      element(
        "p",
        {},
        "Everything that was changed since then is undone. Fetched rates and fixed prices stay as they are.",
      ),
      differenceTable("What restoring changes", found, ""),
      await previewEffect(visit, section, [...channels]),
    ];
    return { content, commit };
  }

  previewedDialog({ title: `Restore version ${number}?`, label: "Restore", preview });
}

/**
 * @param {Visit} visit
 * @param {string} number
 */
export function versionPage(visit, number) {
  const { api } = visit;
  const load = () =>
    Promise.all([
      loadVersion(api, number),
      Number(number) > 1 ? loadVersion(api, Number(number) - 1) : null,
      loadPricing(api),
      loadAuthors(api),
    ]);
  return page(
    { title: `Version ${number}`, back: { label: "History", href: visit.link("pricing/history") } },
    loaded(visit, load, ([version, previous, { currency }, nameOf]) => {
      const found = differences(
        pricingOf(previous?.pricing ?? {}, currency),
        pricingOf(version.pricing, currency),
      );
      const fetched = changedFacts(
        valueFacts(previous?.fetched_rates),
        valueFacts(version.fetched_rates),
      );
      if (fetched) found.push({ name: "Fetched rates", kind: "Changed", detail: fetched });
      const actions = button(
        "Restore this version",
        () => askToRestore(visit, number, version.pricing),
        { symbol: "history" },
      );
      return [
        card(
          { title: causeOf(version), actions },
          facts([
            ["Who", nameOf(version.author)],
            ["When", moment(version.created_at)],
          ]),
        ),
        card(
          { title: "What changed" },
          differenceTable(
            "What changed",
            found,
            "No rule, rate or price setting of a channel. Earlier fixed prices are not kept.",
          ),
        ),
      ];
    }),
  );
}
