/** An entry of synonyms, in whichever way it was written. */

import { partsOf } from "../console/editing.js";

/** @typedef {string | string[] | { from: string | string[], to: string | string[] }} StoredSynonyms */
/** @typedef {{ words: string[], finds: string[] }} Entry Without `finds`, each word finds the others. */

// A comma between digits belongs to a number.
const SEPARATOR = /\n|(?<!\d),|,(?!\d)/;

/** @param {string | string[]} phrases */
export function phrasesIn(phrases) {
  return Array.isArray(phrases) ? phrases.map(String) : partsOf(String(phrases), SEPARATOR);
}

/**
 * @param {StoredSynonyms} stored
 * @returns {Entry}
 */
export function readEntry(stored) {
  if (Array.isArray(stored)) return { words: phrasesIn(stored), finds: [] };
  if (typeof stored === "object")
    return { words: phrasesIn(stored.from), finds: phrasesIn(stored.to) };
  const [words = "", ...finds] = stored.split("=>");
  return { words: phrasesIn(words), finds: phrasesIn(finds.join("=>")) };
}

/**
 * What else a word finds, where an entry spells it just so.
 * @param {Entry[]} entries
 * @param {string} word
 */
export function synonymsOfWord(entries, word) {
  const hasWord = (/** @type {string} */ phrase) =>
    phrase.toLowerCase().split(/\s+/).includes(word.toLowerCase());
  const found = entries
    .filter((entry) => entry.words.some(hasWord))
    .flatMap((entry) => (entry.finds.length > 0 ? entry.finds : entry.words));
  return [...new Set(found.filter((phrase) => !hasWord(phrase)))];
}
