/** The list of synonyms. */

import { button } from "../console/actions.js";
import { tagged } from "../console/editing.js";
import { textInput } from "../console/forms.js";
import { badge, card } from "../console/layout.js";
import { table } from "../console/table.js";
import { element, fill, spoken } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { deferred, empty } from "../shared/states.js";
import {
  SYNONYMS_PATH,
  askForEntry,
  askForMeaning,
  askToDelete,
  entryWords,
} from "./synonym_dialogs.js";
import { readEntry } from "./synonym_entries.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Row } from "./synonym_dialogs.js" */
/** @import { StoredSynonyms } from "./synonym_entries.js" */

/**
 * @param {Visit} visit
 * @param {Row[]} rows
 * @param {() => Promise<void>} reload
 */
function synonymTable({ api, link }, rows, reload) {
  /** @param {Row} row */
  function buttons(row) {
    const looks = { look: "quiet small", hidesLabel: true, subject: row.words.join(", ") };
    return [
      element(
        "a",
        { class: "button quiet small", title: "Try", href: link("search", { q: row.words[0] }) },
        icon("search"),
        spoken(`Try ${looks.subject}`),
      ),
      button("Edit", () => askForEntry(api, row, reload), { ...looks, symbol: "edit" }),
      button("Delete", () => askToDelete(api, row, reload), { ...looks, symbol: "trash" }),
    ];
  }

  return table({
    label: "Synonyms",
    rows,
    whenEmpty: empty({ title: "No entry has that word", symbol: "search" }),
    columns: [
      { title: "Words", cell: entryWords },
      {
        title: "Direction",
        cell: (row) => (row.finds.length > 0 ? badge("One way", "info") : badge("Both ways")),
      },
      { title: "Actions", kind: "actions", cell: buttons },
    ],
  });
}

/** @param {Visit} visit */
export function synonyms(visit) {
  const finder = textInput({
    type: "search",
    class: "finder",
    placeholder: "Find a word",
    "aria-label": "Find a word",
  });
  let wordToAdd = visit.query.get("add")?.trim();

  /** @returns {Promise<StoredSynonyms[]>} */
  const load = async () =>
    (await tagged(await visit.api.send("GET", SYNONYMS_PATH))).value.synonyms;
  const list = deferred(load, (all, reload) => {
    if (wordToAdd) askForMeaning(visit, wordToAdd, reload);
    wordToAdd = undefined;
    finder.hidden = all.length === 0;
    if (all.length === 0)
      return empty({
        title: "No synonyms yet",
        symbol: "search",
        text: "Add one when shoppers say “couch” and your catalog says “sofa”.",
      });

    const rows = all.map((stored) => ({ ...readEntry(stored), stored }));
    const place = element("div", { class: "synonym-list" });
    finder.oninput = () => draw();
    function draw() {
      const wanted = finder.value.trim().toLowerCase();
      const found = rows.filter(({ words, finds }) =>
        [...words, ...finds].join("\n").toLowerCase().includes(wanted),
      );
      fill(place, synonymTable(visit, found, reload));
    }
    draw();
    return place;
  });
  const add = button(
    "Add synonyms",
    () => askForEntry(visit.api, { words: [], finds: [] }, list.reload),
    { look: "primary", symbol: "plus" },
  );
  return card(
    {
      title: "Synonyms",
      lead: "Words that find each other. Plurals and typos need none.",
      actions: [finder, add],
    },
    list,
  );
}
