/** The file's columns, and the choice of what each one gives. */

import { button } from "../console/actions.js";
import { select } from "../console/forms.js";
import { card } from "../console/layout.js";
import { table } from "../console/table.js";
import { element, fill } from "../shared/dom.js";
import { empty } from "../shared/states.js";
import { twoLines } from "./parts.js";
import { fieldLabel } from "./wording.js";

/** @import { Catalog } from "../console/sections.js" */
/** @import { FeedColumn, Preview } from "./answers.js" */

/** @typedef {{ field: string, gaveField: boolean }} Choice */

const ATTRIBUTE = "attribute";
const MOST_COLUMNS = 200;
const FIELDS =
  `id title price currency sale_price was_price brand categories description availability stock
  group_id sku gtin mpn link images sale_starts sale_ends sale_period sale_discount sale_percent
  popularity updated_at published`.split(/\s+/);

/**
 * The value of its select: fields with commas, ATTRIBUTE, or nothing.
 * @param {FeedColumn} column
 * @param {Catalog} catalog
 */
function meaningOf({ gives }, { kind }) {
  if (gives === null) return "";
  return (kind === "records" ? gives !== "id" : gives.startsWith("attributes")) ? ATTRIBUTE : gives;
}

/**
 * @param {string} meaning
 * @param {Catalog} catalog
 */
function optionsWith(meaning, { kind }) {
  const values = new Set([ATTRIBUTE, ...(kind === "records" ? ["id"] : FIELDS), meaning]);
  const own = kind === "records" ? "A field of its own" : "Extra attribute";
  return [...values].map((value) => ({
    value,
    label:
      value === ATTRIBUTE
        ? own
        : value.split(", ").map(fieldLabel).join(" and ") || "Not used by itself",
  }));
}

/**
 * What turns the remembered map into the chosen one. Of two columns for a field, the later wins.
 * @param {Map<string, Choice>} choices
 * @param {Record<string, string | number>} remembered
 * @param {boolean} isReset
 */
function mapPatch(choices, remembered, isReset) {
  const chosen = new Set([...choices.keys()].map((name) => name.toLowerCase()));
  /** @type {Record<string, string | null>} */
  const patch = {};
  for (const [field, column] of Object.entries(remembered)) {
    if (isReset || chosen.has(String(column).toLowerCase())) patch[field] = null;
  }
  for (const [column, { field, gaveField }] of choices) {
    // A column would go on giving its usual field too. Only for the id is that wanted: an EAN is both.
    if (field === ATTRIBUTE || (gaveField && field !== "id"))
      patch[`attributes.${column}`] = column;
    if (field !== ATTRIBUTE && FIELDS.includes(field)) patch[field] = column;
  }
  return patch;
}

/**
 * @param {Catalog} catalog
 * @param {() => void} onChange
 */
export function columnMapping(catalog, onChange) {
  /** @type {Map<string, Choice>} */
  const choices = new Map();
  const place = element("div", { class: "review-columns" });
  /** @type {Record<string, string | number>} */
  let remembered = {};
  let isReset = false;

  /** @param {FeedColumn} column */
  function chooser(column) {
    const meaning = meaningOf(column, catalog);
    // The server puts in brackets what a shop system's own rules work out from several columns.
    if (/^\(.*\)$/.test(column.name) && column.samples.length === 0) return fieldLabel(meaning);

    function onchange() {
      const gaveField = choices.get(column.name)?.gaveField ?? meaning !== ATTRIBUTE;
      choices.delete(column.name);
      if (made.value === ATTRIBUTE || FIELDS.includes(made.value))
        choices.set(column.name, { field: made.value, gaveField });
      onChange();
    }

    const label = `${column.name} becomes`;
    const look = ["", ATTRIBUTE].includes(meaning) ? null : "mapped";
    const made = select(optionsWith(meaning, catalog), {
      value: meaning,
      class: look,
      "aria-label": label,
      "data-focus": label,
      onchange,
    });
    return made;
  }

  /** @param {Preview | null} preview */
  function update(preview) {
    if (preview) remembered = preview.remembered.map ?? {};
    const whenEmpty = empty({
      title: "No columns yet",
      text: "They show once the file can be read.",
    });
    const samplesOf = (/** @type {FeedColumn} */ { samples }) =>
      element("span", { class: "review-clipped" }, samples.join(" · "));
    const columns = [
      {
        title: "Column",
        cell: (/** @type {FeedColumn} */ row) =>
          twoLines(element("strong", {}, row.name), samplesOf(row)),
      },
      { title: "Becomes", cell: chooser },
    ];
    fill(
      place,
      table({
        label: "Columns",
        rows: preview?.columns ?? [],
        columns,
        whenEmpty,
        step: MOST_COLUMNS,
      }),
    );
  }

  function reset() {
    choices.clear();
    isReset = true;
    onChange();
  }

  /** For another file, whose columns may be others. */
  function startOver() {
    choices.clear();
    isReset = false;
  }

  const lead =
    catalog.kind === "records"
      ? "One has to be the ID."
      : "A title is needed, and an ID, SKU or GTIN.";
  const shown = card(
    {
      title: "Columns",
      lead,
      actions: button("Reset", reset, { look: "small", subject: "the mapping" }),
    },
    place,
  );
  return { shown, update, startOver, patch: () => mapPatch(choices, remembered, isReset) };
}
