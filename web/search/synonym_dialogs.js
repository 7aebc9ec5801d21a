/** The dialogs that add, change and delete an entry of synonyms. */

import { ask, toast } from "../console/actions.js";
import { areSame } from "../console/changes.js";
import { changeStored } from "../console/editing.js";
import { field, select, textInput } from "../console/forms.js";
import { ApiError } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { phrasesIn, readEntry } from "./synonym_entries.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Entry, StoredSynonyms } from "./synonym_entries.js" */

/** @typedef {Entry & { stored?: StoredSynonyms }} Row */

export const SYNONYMS_PATH = "search/synonyms";
const DIRECTIONS = [
  { value: "both", label: "Both ways: each finds the others" },
  { value: "one", label: "One way: these also find others" },
];

/**
 * @param {Api} api
 * @param {(all: StoredSynonyms[]) => StoredSynonyms[]} change
 */
async function changeSynonyms(api, change) {
  try {
    await changeStored(
      api,
      SYNONYMS_PATH,
      (/** @type {{ synonyms: StoredSynonyms[] } | null} */ stored) => ({
        synonyms: change(stored?.synonyms ?? []),
      }),
    );
  } catch (error) {
    if (error instanceof ApiError)
      error.message = error.message.replace(/^search\.synonyms\[\d+]: /, "");
    throw error;
  }
}

/** @param {Row} row */
function entryFields({ words, finds }) {
  const direction = select(DIRECTIONS, { value: finds.length > 0 ? "one" : "both", onchange });
  const first = textInput({
    name: "words",
    value: words.join(", "),
    required: true,
    autofocus: true,
  });
  const second = textInput({ name: "finds", value: finds.join(", ") });
  const secondField = field("Also find", second, "What your catalog calls it, such as: t shirt");

  function onchange() {
    secondField.hidden = direction.value === "both";
  }

  /**
   * A phrase with a comma of its own survives as long as its field is left alone.
   * @param {HTMLInputElement} input
   * @param {string[]} given
   */
  const phrases = (input, given) =>
    input.value === given.join(", ") ? given : phrasesIn(input.value);

  /** @returns {StoredSynonyms} */
  function read() {
    const from = phrases(first, words);
    const to = phrases(second, finds);
    if (direction.value === "both" && from.length < 2)
      throw new ApiError(400, "give at least two words, with a comma between them", "words");
    if (direction.value === "one" && to.length === 0)
      throw new ApiError(400, "say what those words should also find", "finds");
    return direction.value === "both" ? from : { from, to };
  }

  onchange();
  return {
    shown: [
      field("Direction", direction),
      field("Words", first, "With commas between them, such as: sofa, couch, corner seat"),
      secondField,
    ],
    read,
    direction,
    second,
  };
}

/**
 * @param {Api} api
 * @param {Row} row
 * @param {() => Promise<void>} reload
 */
export function askForEntry(api, row, reload) {
  const fields = entryFields(row);
  let replaced = row.stored;

  /** @param {StoredSynonyms[]} all */
  function change(all) {
    const entry = fields.read();
    const at = all.findIndex((each) => areSame(each, replaced));
    if (at >= 0) return all.with(at, entry);
    if (replaced === undefined)
      return all.some((each) => areSame(readEntry(each), readEntry(entry))) ? all : [entry, ...all];
    replaced = undefined;
    throw new Error(
      "Somebody else has changed or deleted these synonyms meanwhile. Save again to add yours as a new entry.",
    );
  }

  async function submit() {
    await changeSynonyms(api, change).finally(reload);
    toast("The synonyms are saved, and searches use them now.");
  }

  ask(
    { title: row.stored ? "Edit synonyms" : "Add synonyms", label: "Save", submit },
    fields.shown,
  );
  return fields;
}

/**
 * @param {Api} api
 * @param {Row} row
 * @param {() => Promise<void>} reload
 */
export function askToDelete(api, row, reload) {
  /** @param {StoredSynonyms[]} all */
  function change(all) {
    const at = all.findIndex((each) => areSame(each, row.stored));
    if (at >= 0) return all.toSpliced(at, 1);
    throw new Error(
      "Somebody else has changed or deleted these synonyms meanwhile. Cancel, and look at the list again.",
    );
  }

  async function submit() {
    await changeSynonyms(api, change).finally(reload);
    toast("The synonyms are deleted.");
  }

  ask(
    { title: "Delete these synonyms?", label: "Delete", submit, isDangerous: true },
    entryWords(row),
    element("p", { class: "soft" }, "Searches change at once."),
  );
}

/** @param {Entry} entry */
export function entryWords({ words, finds }) {
  const chips = (/** @type {string[]} */ phrases) =>
    phrases.map((phrase) => [element("span", { class: "synonym" }, phrase), " "]);
  const verb = words.length === 1 ? "also finds " : "also find ";
  return element(
    "p",
    { class: "row" },
    chips(words),
    finds.length > 0 && [element("span", { class: "soft" }, verb), chips(finds)],
  );
}

/**
 * For a search that found nothing, which is to find what the catalog calls otherwise.
 * @param {Visit} visit
 * @param {string} word
 * @param {() => Promise<void>} reload
 */
export function askForMeaning(visit, word, reload) {
  const { direction, second } = askForEntry(visit.api, { words: [word], finds: [] }, reload);
  direction.value = "one";
  direction.dispatchEvent(new Event("change"));
  second.focus();
  visit.remember({});
}
