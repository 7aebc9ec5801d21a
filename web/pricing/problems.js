/** The server's refusals, which speak of the configuration file, in the words of the forms. */

import { ApiError, hasStatus } from "../shared/api.js";

const PLACE =
  /^pricing\.(?:rules, rule (?:".*?"|number \d+): |channels\.[\w-]+\.|rates\.)([^:]+): (.*)$/s;

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/; channels are declared under pricing\.channels$/gm, "; add it under Channels first"],
  [
    /; keep it as it is, or first run `aisle fixed-prices clear.*/,
    "; clear them under Fixed prices first",
  ],
  [/^pricing\.channels: /, "the channel "],
  [
    /^pricing\.channels\.([\w-]+)\.deliver: .*/,
    "the channel $1 sends its prices to another system, so only your technical team can remove it",
  ],
  [/^it has to be after `starts`$/, "it has to be after the start"],
  [/^a channel needs one, or `extends`$/, "choose one, or base the channel on another"],
  [/, as in \{step: 1, remainder: 0\.99\}$/, ", as with steps of 1 plus 0.99"],
  [/^a rule with an amount has to name channels/, "a rule with an amount needs channels"],
  [/^pricing\.\w+: /, ""],
  [/^upload:(\d+): /gm, "Line $1: "],
  [/^upload: /, ""],
  [/give --locale/g, "choose under “Numbers and dates”"],
  [/for all rows with --(channel|source)/g, "choose a $1 for all rows"],
];

/** @param {string} message */
function reworded(message) {
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
}

/**
 * If the fault is in a setting of `form`, the result has its label and names its control.
 * @param {unknown} error
 * @param {HTMLFormElement} [form]
 */
export function inPlainWords(error, form) {
  if (!(error instanceof ApiError)) return error;
  const [, name = "", cause = ""] = PLACE.exec(error.message) ?? [];
  const control = form?.elements.namedItem(name);
  const isLabelled = control instanceof HTMLInputElement || control instanceof HTMLSelectElement;
  const label = isLabelled && control.labels?.[0]?.textContent;
  if (label) return new ApiError(error.status, `${label}: ${reworded(cause)}`, name);
  return new ApiError(error.status, reworded(error.message), error.parameter);
}

/**
 * Whether the thing was changed or deleted since it was read.
 * @param {unknown} error
 */
export function wasOvertaken(error) {
  return hasStatus(error, 404, 412);
}
