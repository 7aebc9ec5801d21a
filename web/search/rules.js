/** The list of search rules, in the order in which they win. */

import { ask, button, toast } from "../console/actions.js";
import { lookUp } from "../console/catalog.js";
import { textInput } from "../console/forms.js";
import { badge, card } from "../console/layout.js";
import { table } from "../console/table.js";
import { hasStatus } from "../shared/api.js";
import { element, fill, spoken } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { deferred, empty } from "../shared/states.js";
import { readRules, rulePath, targetsOf } from "./rule_shape.js";
import { actionWords, isDay, ruleLink, triggerWords } from "./rule_words.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Hit } from "../console/catalog.js" */
/** @import { Rule } from "./rule_shape.js" */

/** @typedef {{ rule: Rule, tag: string, previous?: Rule, next?: Rule, when: string, does: string[] }} Row */

/**
 * Before the first import there are rules, perhaps, but nothing to look up.
 * @param {Api} api
 * @param {Rule[]} some
 * @returns {Promise<Map<string, Hit>>}
 */
export function offersOf(api, some) {
  return lookUp(api, some.flatMap(targetsOf)).catch((error) => {
    if (hasStatus(error, 404)) return new Map();
    throw error;
  });
}

/**
 * By this browser's clock and zone, where the rule's times name none.
 * @param {Rule} rule
 */
function scheduleBadge({ starts, ends }) {
  if (ends && Date.parse(isDay(ends) ? `${ends}T24:00` : ends) <= Date.now()) return badge("Ended");
  if (starts && Date.parse(isDay(starts) ? `${starts}T00:00` : starts) > Date.now())
    return badge("Scheduled", "info");
  return badge("Active", "good");
}

/**
 * @param {Api} api
 * @param {Row} row
 * @param {() => Promise<void>} reload
 */
function askToDelete(api, { rule, tag, when, does }, reload) {
  async function submit() {
    try {
      await api.call("DELETE", rulePath(rule.id), { headers: { "If-Match": tag } });
    } catch (error) {
      if (hasStatus(error, 412)) {
        await reload();
        throw new Error(
          "Somebody else has just changed this rule, so it was kept. Cancel, and look at it again.",
          { cause: error },
        );
      }
      if (!hasStatus(error, 404)) throw error;
    }
    toast(`The rule “${rule.id}” is deleted.`);
    await reload();
  }

  ask(
    { title: `Delete the rule “${rule.id}”?`, label: "Delete", submit, isDangerous: true },
    sentences(when, does),
    element("p", { class: "soft" }, "Searches change at once."),
  );
}

/**
 * @param {string} when
 * @param {string[]} does
 */
export function sentences(when, does) {
  return element(
    "div",
    { class: "rule-words" },
    element("p", { class: "soft" }, `${when}:`),
    element(
      "ul",
      {},
      does.map((each) => element("li", {}, each)),
    ),
  );
}

/**
 * @param {Visit} visit
 * @param {Row} row
 * @param {() => Promise<void>} reload
 */
function rowButtons({ api, link }, row, reload) {
  /**
   * An empty patch changes nothing but the place, so it can overwrite nobody's edit.
   * @param {Rule} [first]
   * @param {Rule} [second]
   */
  async function putBefore(first, second) {
    if (!first || !second) return;
    await api
      .call("PATCH", rulePath(first.id), {
        query: { before: second.id },
        body: {},
        headers: { "If-Match": "*" },
      })
      .finally(reload);
  }

  const looks = { look: "quiet small", hidesLabel: true, subject: row.rule.id };
  const up = button("Move up", () => putBefore(row.rule, row.previous), { ...looks, symbol: "up" });
  const down = button("Move down", () => putBefore(row.next, row.rule), {
    ...looks,
    symbol: "down",
  });
  up.setAttribute("aria-disabled", String(!row.previous));
  down.setAttribute("aria-disabled", String(!row.next));
  return [
    up,
    down,
    element(
      "a",
      { class: "button quiet small", title: "Edit", href: link(rulePath(row.rule.id)) },
      icon("edit"),
      spoken(`Edit ${row.rule.id}`),
    ),
    button("Delete", () => askToDelete(api, row, reload), { ...looks, symbol: "trash" }),
  ];
}

/**
 * @param {Visit} visit
 * @param {Row[]} rows
 * @param {() => Promise<void>} reload
 */
function ruleTable(visit, rows, reload) {
  /** @param {Row} row */
  const described = ({ rule, when, does }) => [
    element(
      "p",
      { class: "row rule-name" },
      element("strong", {}, ruleLink(visit, rule.id)),
      scheduleBadge(rule),
      rule.description && element("span", { class: "soft" }, rule.description),
    ),
    sentences(when, does),
  ];
  return table({
    label: "Search rules",
    rows,
    whenEmpty: empty({ title: "No rule has those words", symbol: "search" }),
    columns: [
      { title: "Rule", cell: described },
      { title: "Actions", kind: "actions", cell: (row) => rowButtons(visit, row, reload) },
    ],
  });
}

/**
 * @param {Api} api
 * @returns {Promise<Row[]>}
 */
async function readRows(api) {
  const { rules: all, etags } = await readRules(api);
  const offers = await offersOf(api, all);
  return all.map((rule, at) => ({
    rule,
    tag: etags[rule.id] ?? "",
    previous: all[at - 1],
    next: all[at + 1],
    when: triggerWords(rule),
    does: actionWords(rule, offers),
  }));
}

/** @param {Visit} visit */
export function rules(visit) {
  const finder = textInput({
    type: "search",
    class: "finder",
    placeholder: "Find a rule",
    "aria-label": "Find a rule",
  });
  const list = deferred(
    () => readRows(visit.api),
    (rows, reload) => {
      finder.hidden = rows.length === 0;
      if (rows.length === 0)
        return empty({
          title: "No rules yet",
          symbol: "pin",
          text: "A rule pins, hides or boosts products, changes the words, or sends shoppers to a page.",
        });

      const place = element("div", { class: "rule-list" });
      finder.oninput = () => draw();
      function draw() {
        const wanted = finder.value.trim().toLowerCase();
        const found = rows.filter(({ rule, when, does }) =>
          [rule.id, rule.description, when, ...does].join("\n").toLowerCase().includes(wanted),
        );
        fill(place, ruleTable(visit, found, reload));
      }
      draw();
      return place;
    },
  );
  const actions = [
    finder,
    element(
      "a",
      { class: "button primary", href: visit.link("search/new-rule") },
      icon("plus"),
      "New rule",
    ),
  ];
  return card(
    { title: "Rules", lead: "Where two rules compete, the one higher up wins.", actions },
    list,
  );
}
