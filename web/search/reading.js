/** How a search was read: its corrections, its synonyms and the rules that fired. */

import { card, facts } from "../console/layout.js";
import { element } from "../shared/dom.js";
import { sentence } from "../shared/format.js";
import { notice } from "../shared/states.js";
import { ruleLink } from "./rule_words.js";
import { readEntry, synonymsOfWord } from "./synonym_entries.js";

/** @import { Content } from "../shared/dom.js" */
/** @import { Results } from "../console/catalog.js" */
/** @import { Trial } from "./playground.js" */

const STEPS = new Map([
  ["joined", "Words were joined."],
  ["typo", "The spelling was corrected."],
  ["split", "A word was split in two."],
  ["prefix", "A word was completed."],
  ["fewer_words", "Too little had all the words, so some were left out."],
]);

/**
 * @param {Results} results
 * @param {string} match
 */
function wordsFoundBy(results, match) {
  const words = results.hits.flatMap((hit) => hit.explain?.words ?? []);
  return [...new Set(words.filter((each) => each.match === match).map((each) => each.word))];
}

/** @param {Content[]} items */
function lines(items) {
  return items.length > 0 && items.map((item) => element("p", {}, item));
}

/** @param {Trial} trial */
function synonymLines({ configuration, results }) {
  const entries = (configuration.search?.synonyms ?? []).map(readEntry);
  return wordsFoundBy(results, "synonym").map((word) => {
    const others = synonymsOfWord(entries, word).map((other) => `“${other}”`);
    return `“${word}” also finds ${others.join(", ") || "its synonyms"}`;
  });
}

/** @param {Results["relaxed"]} relaxed */
function correction(relaxed) {
  if (!relaxed) return null;
  const reasons = (relaxed.steps ?? [relaxed.reason]).map((step) => STEPS.get(step));
  return [
    element("strong", {}, `“${relaxed.q}”`),
    element("p", { class: "soft small" }, reasons.join(" ")),
  ];
}

/** @param {Trial} trial */
export function readingCard(trial) {
  const { visit, asked, results } = trial;
  const unfinished = wordsFoundBy(results, "prefix").map((word) => `“${word}” may go on`);
  const fired = lines((results.rules ?? []).map((id) => ruleLink(visit, id)));
  return card(
    { title: "How it was read" },
    facts([
      ["Typed", asked.q.trim() ? `“${asked.q.trim()}”` : "Nothing, which finds everything"],
      [
        "Rewritten",
        results.rewritten !== undefined &&
          (results.rewritten ? `“${results.rewritten}”` : "To no words"),
      ],
      ["Searched", correction(results.relaxed)],
      ["Unfinished", lines(unfinished)],
      ["Synonyms", lines(synonymLines(trial))],
      ["Rules", asked.rules === "false" ? "Turned off, as are plugins" : fired || "None applied"],
      ["Redirect", results.redirect && `Shoppers are sent to ${results.redirect}`],
    ]),
    results.warnings?.map((warning) => notice("warning", sentence(warning))),
  );
}
