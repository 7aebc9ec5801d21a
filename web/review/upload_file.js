/** The choice of a file, and of the source that it is for. */

import { field, textInput } from "../console/forms.js";
import { card } from "../console/layout.js";
import { element, fill, newId } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { notice } from "../shared/states.js";
import { originOf } from "./source_page.js";
import { LARGEST_UPLOAD } from "./upload_send.js";
import { nounsOf } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Source } from "./answers.js" */

const SOURCE_NAME = /^[a-z0-9_-]{1,100}$/;
const SIZE_UNITS = ["byte", "kilobyte", "megabyte", "gigabyte"];

/** @param {number} bytes */
export function fileSize(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  const unitDisplay = power === 0 ? "long" : "short";
  return new Intl.NumberFormat("en", {
    style: "unit",
    unit: SIZE_UNITS[power],
    unitDisplay,
    maximumFractionDigits: 1,
  }).format(bytes / 1000 ** power);
}

/** @param {File} file */
function nameAfter(file) {
  const stem = file.name.replace(/\..*/s, "").toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  return stem
    .replace(/[^a-z0-9_]+/g, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 100);
}

/** @param {(file: File) => void} onChosen */
function dropZone(onChosen) {
  const words = element(
    "span",
    {},
    element("strong", {}, "Choose a file, or drop it here"),
    element("span", { class: "soft small" }, "CSV, TSV, JSON or XML, plain or zipped, up to 2 GB"),
  );
  // Emptied after each choice, so that a corrected file can be chosen again under the same name.
  /** @type {HTMLInputElement} */
  const input = element("input", {
    type: "file",
    class: "spoken",
    onchange: () => take(input.files?.[0]),
  });
  const zone = element(
    "label",
    { class: "review-drop", ondragover, ondragleave, ondrop },
    input,
    icon("upload"),
    words,
  );

  /** @param {File | undefined} file */
  function take(file) {
    if (!file) return;
    input.value = "";
    zone.classList.add("chosen");
    fill(
      words,
      element("strong", {}, file.name),
      element("span", { class: "soft small" }, `${fileSize(file.size)} · Choose another`),
    );
    onChosen(file);
  }

  /** @param {DragEvent} event */
  function ondragover(event) {
    event.preventDefault();
    zone.classList.add("over");
  }

  function ondragleave() {
    zone.classList.remove("over");
  }

  /** @param {DragEvent} event */
  function ondrop(event) {
    event.preventDefault();
    ondragleave();
    take(event.dataTransfer?.files[0]);
  }

  return zone;
}

/**
 * What an upload would do to a source that is already there.
 * @param {Visit} visit
 * @param {Source | undefined} known
 */
function consequences(visit, known) {
  if (!known || known.type) return [];
  const nouns = nounsOf(visit.catalog);
  const contents = known.role === "supplement" ? "rows" : nouns.counted(known.offers);
  return [
    known.offers > 0 && `This file replaces the ${contents} of ${known.source}.`,
    known.snapshot && "It takes the place of the import that is held.",
    known.from.length > 0 &&
      `The source keeps its own feed, ${originOf(known)}. ` +
        "The next import of that replaces this upload, and is read with the options and columns chosen here.",
  ].filter((each) => typeof each === "string");
}

/**
 * @param {Visit} visit
 * @param {Source[]} sources
 * @param {(isNewFile: boolean) => void} onChange
 */
export function fileChoice(visit, sources, onChange) {
  const names = element(
    "datalist",
    { id: newId() },
    sources.filter((each) => !each.type).map(({ source }) => element("option", { value: source })),
  );
  const name = textInput({
    name: "source",
    value: visit.query.get("source"),
    list: names.id,
    spellcheck: "false",
    autocapitalize: "none",
    oninput: onTyped,
  });
  const remark = element("div", { hidden: true });
  const known = () => sources.find((each) => each.source === name.value.trim());
  let isNamed = name.value !== "";
  /** @type {File | null} */
  let file = null;

  function showRemark() {
    const lines = consequences(visit, known());
    remark.hidden = lines.length === 0;
    fill(remark, notice("info", lines.join(" ")));
  }

  function onTyped() {
    isNamed = name.value !== "";
    showRemark();
    onChange(false);
  }

  /** @param {File} chosen */
  function onChosen(chosen) {
    file = chosen;
    if (!isNamed) name.value = nameAfter(chosen);
    showRemark();
    onChange(true);
  }

  /** Throws what keeps it from being sent. */
  function chosen() {
    const source = name.value.trim();
    if (!file) throw new Error("choose a file");
    if (file.size > LARGEST_UPLOAD)
      throw new Error("the file is over 2 GB; zip it, and choose it again");
    if (/\.(xlsx?|ods|numbers)$/i.test(file.name))
      throw new Error("this is a spreadsheet; save it as CSV, and choose that file");
    if (!SOURCE_NAME.test(source))
      throw new Error("name the source with small letters, digits, - and _");
    return { file, source };
  }

  showRemark();
  const nameField = field(
    "Source",
    name,
    "A new name, such as the merchant's, or a source to replace.",
  );
  const shown = card(
    null,
    element("div", { class: "review-file" }, dropZone(onChosen), nameField, names),
    remark,
  );
  return { shown, chosen, hasFile: () => file !== null };
}
