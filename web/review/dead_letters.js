/** The messages and rows of a live source that could not be read. */

import { ask, button, dialog, toast } from "../console/actions.js";
import { card, facts, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { count, counted } from "../shared/format.js";
import { deferred, empty, notice } from "../shared/states.js";
import { twoLines } from "./parts.js";
import { plainWords } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */

/** @typedef {{ number: number, place: string, reason: string, failed_at: string, message: string }} Letter */
/** @typedef {{ total: number, dropped: number, next: number | null, dead_letters: Letter[] }} Letters */
/** @typedef {{ api: Api, path: string, reload: () => Promise<void> }} Scope One letter, or all. */

const PAGE_SIZE = 25;

/** @param {Scope} scope */
async function replay({ api, path, reload }) {
  const { replayed, failed } = await api.post(`${path}/replay`);
  toast(
    `${counted(replayed, "message")} went through, and ${count(failed)} failed again.`,
    failed > 0 ? "bad" : "good",
  );
  await reload();
}

/**
 * @param {Scope} scope
 * @param {string} what
 */
function discard({ api, path, reload }, what) {
  async function submit() {
    const { discarded } = await api.call("DELETE", path);
    toast(`Discarded ${counted(discarded, "message")}.`);
    await reload();
  }

  ask(
    { title: `Discard ${what}?`, label: "Discard", isDangerous: true, submit },
    element("p", {}, "What is discarded cannot be tried again."),
  );
}

/** @param {Scope} scope */
async function showWhole({ api, path }) {
  /** @type {Letter} */
  const letter = await api.get(path);
  dialog(
    { title: `Message ${letter.number}`, isWide: true },
    facts([
      ["Place", letter.place],
      ["Why", plainWords(letter.reason)],
    ]),
    element("pre", { class: "review-message" }, letter.message),
  );
}

/**
 * @param {Scope} all
 * @param {Letter} letter
 */
function letterButtons(all, { number }) {
  const scope = { ...all, path: `${all.path}/${number}` };
  const options = { look: "small", subject: `message ${number}` };
  return [
    button("Show", () => showWhole(scope), options),
    button("Try again", () => replay(scope), options),
    button("Discard", () => discard(scope, options.subject), options),
  ];
}

/**
 * @param {Scope} all
 * @param {Letters} letters
 */
function letterTable(all, { dead_letters }) {
  return table({
    label: "Dead letters",
    rows: dead_letters,
    whenEmpty: empty({ title: "Nothing is set aside", symbol: "check" }),
    columns: [
      {
        title: "Why",
        cell: ({ reason, message }) =>
          twoLines(plainWords(reason), element("code", { class: "review-clipped" }, message)),
      },
      { title: "Place", cell: ({ place }) => twoLines(place, null) },
      { title: "Failed", cell: (letter) => when(letter.failed_at) },
      { title: "Actions", kind: "actions", cell: (letter) => letterButtons(all, letter) },
    ],
  });
}

/**
 * @param {Visit} visit
 * @param {string} source
 */
export function deadLetters({ api }, source) {
  const path = route`sources/${source}/dead-letters`;
  let after = 0;

  /** @param {number} number */
  function turnTo(number) {
    after = number;
    return place.reload();
  }

  /** @param {Letters} letters */
  function show(letters) {
    const { total, dropped, next } = letters;
    const all = { api, path, reload: () => turnTo(0) };
    const actions = total > 0 && [
      button("Try all again", () => replay(all)),
      button("Discard all", () => discard(all, "all that is set aside"), { look: "danger" }),
    ];
    const turns = [
      after > 0 && button("Back to the oldest", () => turnTo(0)),
      next !== null && button("Newer", () => turnTo(next)),
    ];
    return card(
      {
        title: "Dead letters",
        lead: `${counted(total, "message")} could not be read. The source went on without them.`,
        actions,
      },
      dropped > 0 &&
        notice("warning", `There was no room for ${count(dropped)} more, which are lost.`),
      letterTable(all, letters),
      turns.some(Boolean) && element("div", { class: "row" }, turns),
    );
  }

  /** @type {HTMLDivElement & { reload: () => Promise<void> }} */
  const place = deferred(() => api.get(path, { after, limit: PAGE_SIZE }), show);
  return place;
}
