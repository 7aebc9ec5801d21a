/** The options that say how a file is read. Only those that were touched are sent. */

import { checkbox, field, fieldRow, select, textInput } from "../console/forms.js";
import { card } from "../console/layout.js";
import { element } from "../shared/dom.js";

/** @import { Preview } from "./answers.js" */

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

const LOCALES = {
  "en-US": "1,234.56 and 12/31/2027",
  "en-GB": "1,234.56 and 31/12/2027",
  "de-DE": "1.234,56 and 31.12.2027",
};
const ENCODINGS = {
  "utf-8": "UTF-8, Unicode",
  "utf-16le": "UTF-16LE, Unicode",
  "windows-1252": "Windows-1252, Western",
  "windows-1250": "Windows-1250, Central Europe",
  "iso-8859-2": "ISO-8859-2, Central Europe",
  "windows-1251": "Windows-1251, Cyrillic",
  "windows-1253": "Windows-1253, Greek",
  "windows-1254": "Windows-1254, Turkish",
  "windows-1255": "Windows-1255, Hebrew",
  "windows-1256": "Windows-1256, Arabic",
  "windows-1257": "Windows-1257, Baltic",
  shift_jis: "Shift JIS, Japanese",
  gb18030: "GB18030, Simplified Chinese",
  big5: "Big5, Traditional Chinese",
  "euc-kr": "EUC-KR, Korean",
};
const FORMATS = {
  csv: "CSV",
  tsv: "TSV",
  json: "JSON",
  jsonl: "JSON Lines",
  xml: "XML",
  hive: "Hive text",
};
const ESCAPES = { quote: "Doubled", backslash: "After a backslash" };
const LANGUAGES =
  "ar cs da de el en es fi fr hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh".split(" ");

/**
 * @param {Record<string, string>} labels
 * @param {string} unset
 */
function choice(labels, unset = "Automatic") {
  return select(
    Object.entries({ "": unset, ...labels }).map(([value, label]) => ({ value, label })),
  );
}

function currencies() {
  const names = new Intl.DisplayNames("en", { type: "currency" });
  return Object.fromEntries(
    Intl.supportedValuesOf("currency").map((code) => [code, `${code}, ${names.of(code)}`]),
  );
}

function languages() {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const named = LANGUAGES.map((code) => /** @type {const} */ ([code, names.of(code) ?? code]));
  return Object.fromEntries(named.sort((one, other) => one[1].localeCompare(other[1])));
}

/** @param {Control} control */
function valueOf(control) {
  if (control instanceof HTMLInputElement && control.type === "checkbox")
    return control.checked ? "true" : "";
  return control.value.trim();
}

/**
 * @param {Control} control
 * @param {unknown} value
 */
function showValue(control, value) {
  const text = String(value ?? "");
  if (
    control instanceof HTMLSelectElement &&
    ![...control.options].some((each) => each.value === text)
  ) {
    control.append(element("option", { value: text }, text));
  }
  if (control instanceof HTMLInputElement && control.type === "checkbox")
    control.checked = value === true;
  else control.value = text;
}

function newControls() {
  return {
    currency: choice(currencies()),
    locale: choice(LOCALES),
    encoding: choice(ENCODINGS),
    format: choice(FORMATS),
    language: choice(languages(), "Default"),
    columns: textInput(),
    record_path: textInput(),
    category_separator: textInput({ maxlength: 1 }),
    escape: choice(ESCAPES),
    allow_free: checkbox(),
  };
}

/** @param {ReturnType<typeof newControls>} controls */
function moreOptions(controls) {
  const fields = fieldRow(
    field("Format", controls.format),
    field("Column names", controls.columns, "For a table without a header, as in id,title,price"),
    field("Path to the rows", controls.record_path, "In JSON or XML, as in data.products"),
    field("Category separator", controls.category_separator, "Between levels, if it is not >"),
    field("Quotes inside quotes", controls.escape),
  );
  const content = element(
    "div",
    { class: "stack" },
    fields,
    field("A price of zero means free", controls.allow_free),
  );
  return element(
    "details",
    { class: "review-more" },
    element("summary", {}, "More options"),
    content,
  );
}

/**
 * @param {boolean} isFirst The first import sets the catalog's language.
 * @param {() => void} onChange
 */
export function readingOptions(isFirst, onChange) {
  const controls = newControls();
  const more = moreOptions(controls);
  const language = field("Language", controls.language);
  /** @type {Record<string, string>} */
  const touched = {};

  for (const [name, control] of Object.entries(controls)) {
    control.name = name;
    control.addEventListener("input", () => {
      touched[name] = valueOf(control);
      onChange();
    });
  }

  /**
   * @param {Preview | null} preview
   * @param {string} [culprit] The option to mark.
   */
  function update(preview, culprit) {
    language.hidden = !isFirst && !preview?.replaces_sample && !touched["language"];
    for (const [name, control] of Object.entries(controls)) {
      if (preview && !(name in touched)) showValue(control, preview.remembered[name]);
      control.ariaInvalid = name === culprit ? "true" : null;
      if (name === culprit && more.contains(control)) more.open = true;
    }
  }

  update(null);
  const shown = card(
    {
      title: "How it is read",
      lead: "What you choose here and below is remembered for the source's next import.",
    },
    fieldRow(
      field("Currency", controls.currency),
      field("Numbers and dates", controls.locale),
      field("Encoding", controls.encoding),
      language,
    ),
    more,
  );
  return { shown, touched, update };
}
