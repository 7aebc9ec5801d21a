/** The conditions that say which offers a rule is for. */

import { button } from "../console/actions.js";
import { field, fieldGroup, fieldRow, textInput } from "../console/forms.js";
import { element } from "../shared/dom.js";
import { listOf } from "./exact.js";
import { picker } from "./picker.js";
import { editableRows, refuseRepeats } from "./rows.js";
import { attributeNames, offerNames, valuesOf } from "./suggestions.js";
import { MATCH_FIELDS } from "./wording.js";

/** @import { Api } from "../shared/api.js" */
/** @import { Match } from "./section.js" */

const HINTS = new Map([
  ["category", "Takes in its subcategories."],
  ["id", "Find an offer by its title, or type its id."],
  ["group_id", "All variants of a product. Find one by its title."],
]);

/**
 * @param {Api} api
 * @param {string} key Any that is not among MATCH_FIELDS is an attribute, whose name can be edited.
 * @param {string[]} values
 */
function condition(api, key, values) {
  const known = MATCH_FIELDS.get(key);
  const attribute = textInput({ value: key, required: true, placeholder: "Such as color" });
  const readKey = () => (known || attribute.value === key ? key : attribute.value.trim());
  const chosen = picker({
    label: known?.label ?? "Values",
    name: `match.${key}`,
    hint: HINTS.get(key),
    values,
    suggest: (text) => valuesOf(api, readKey())(text),
  });
  const names = !known && offerNames(attribute, () => attributeNames(api));
  return {
    content: known
      ? chosen.content
      : fieldRow(field("Attribute", attribute), chosen.content, names),
    name: `the condition on ${known?.label.toLowerCase() ?? "an attribute"}`,
    input: known ? chosen.input : attribute,
    readKey,
    read: chosen.read,
  };
}

/**
 * @param {Api} api
 * @param {Match | undefined} match
 */
export function matchFields(api, match) {
  const rows = editableRows(
    Object.entries(match ?? {}).map(([key, values]) => condition(api, key, listOf(values))),
  );
  const meaning = element("p", { class: "soft small" });
  /** @type {(key: string, label: string) => HTMLButtonElement} */
  const adder = (key, label) =>
    button(label, () => rows.add(condition(api, key, [])), {
      look: "small",
      symbol: "plus",
      subject: "condition",
    });
  const adders = [...MATCH_FIELDS].map(([key, { label }]) => ({ key, shown: adder(key, label) }));

  function update() {
    const keys = rows.all().map((row) => row.readKey());
    for (const { key, shown } of adders) shown.hidden = keys.includes(key);
    refuseRepeats(rows.all().map((row) => [row.input, [row.readKey()]]));
    meaning.textContent =
      keys.length > 0
        ? "An offer has to meet every condition, with any of its values."
        : "All offers, unless you add a condition.";
  }

  /** @returns {Match | undefined} */
  function read() {
    const entries = rows.all().map((row) => [row.readKey(), row.read()]);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  rows.content.addEventListener("input", update);
  update();
  const buttons = element(
    "div",
    { class: "row" },
    adders.map(({ shown }) => shown),
    adder("", "Attribute"),
  );
  return { content: fieldGroup("Which offers", meaning, rows.content, buttons), read };
}
