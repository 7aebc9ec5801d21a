/** The server's messages name the flags of commands. Here they name what is on the page instead. */

import { ApiError } from "../shared/api.js";
import { counted, labelOf, sentence } from "../shared/format.js";

/** @import { Catalog } from "../console/sections.js" */

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/^[^:]+:\d+: (?=found no column)/, ""],
  [/^([^:]+):(\d+): /, "line $2 of $1: "],
  [/^[^:]+: (?=--map .* names no column)/, ""],
  [/; say which, as in --map.*/s, "; choose which it is"],
  [
    /--map (.+?)=(.+?) names no column.*/s,
    "the $1 is to come from a column “$2”, and this file has none; choose another, or reset the mapping",
  ],
  [/say which with --locale.*/, "choose how numbers and dates are written"],
  [/name it, as in --currency \w+|say which with --currency/, "choose the currency"],
  [
    /give the catalog's, as in --currency \w+|say which is .* with --currency/,
    "choose the catalog's currency",
  ],
  [/name its encoding, as in --encoding (\S+)/, "choose its encoding, such as $1"],
  [/name the right --format/, "choose the right format"],
  [/use --map \w+=COLUMN/, "choose that column"],
  [/add --category-separator '(.)'/, "set the category separator to $1"],
  [/the source sets allow_free/, "a price of zero is set to mean free"],
  [/, as in --(record-path|columns) /, " under More options, as in "],
  [/\. They are remembered, and `--columns header` clears them/, ", or leave the names empty"],
  [/--record-path/, "the path to the rows"],
  [/--category-separator/, "the category separator"],
  [/--columns names/, "the list of columns has"],
  [/it was imported with --hold/, "whoever imported it asked for a review"],
  [/, or run `aisle rates update FILE`/, ""],
  [/to pricing\.rates/, "to the rates under Pricing"],
  [/run `aisle sources remove \S+`/, "remove the source"],
  [/; `aisle [a-z ]+` (lists|names) .*/, ""],
];

/** @type {[RegExp, string][]} */
const OPTIONS_AT_FAULT = [
  [/--locale/, "locale"],
  [/--currency/, "currency"],
  [/--encoding/, "encoding"],
  [/--format/, "format"],
  [/--record-path/, "record_path"],
  [/--columns/, "columns"],
];

/** @type {Record<string, string>} */
const FIELD_LABELS = {
  id: "ID",
  group_id: "Product group",
  categories: "Category",
  was_price: "Former price",
  sale_discount: "Amount off",
  sale_percent: "Percent off",
  sku: "SKU",
  gtin: "GTIN",
  mpn: "MPN",
  updated_at: "Last update",
};

/** @param {string} message */
export function plainWords(message) {
  const plain = REWORDINGS.reduce(
    (text, [pattern, words]) => text.replace(pattern, words),
    message,
  );
  // An address or a file's name keeps its first letter.
  return /^\S*[./:]/.test(plain) ? plain.charAt(0) + sentence(plain).slice(1) : sentence(plain);
}

/**
 * The option of an upload that a message asks for.
 * @param {string} message
 */
export function optionAtFault(message) {
  return OPTIONS_AT_FAULT.find(([pattern]) => pattern.test(message))?.[1];
}

/**
 * For the `catch` of a call.
 * @param {unknown} error
 * @returns {never}
 */
export function throwPlainly(error) {
  if (!(error instanceof ApiError)) throw error;
  throw new ApiError(
    error.status,
    plainWords(error.message),
    error.parameter ?? optionAtFault(error.message),
  );
}

/** @param {string} field */
export function fieldLabel(field) {
  return Object.hasOwn(FIELD_LABELS, field)
    ? String(FIELD_LABELS[field])
    : labelOf(field.replace(/^attributes\./, ""));
}

/** @param {Catalog} catalog */
export function nounsOf({ kind }) {
  const one = kind === "records" ? "record" : "offer";
  return {
    one,
    many: kind,
    title: labelOf(kind),
    readers: kind === "records" ? "Readers" : "Shoppers",
    counted: (/** @type {number} */ number) => counted(number, one),
  };
}
