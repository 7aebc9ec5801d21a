/** The explorer's lists of conditions, groups and figures, which it edits in place. */

import { ask, button } from "../console/actions.js";
import { field, select, textInput } from "../console/forms.js";
import { element, fill } from "../shared/dom.js";
import { labelOf } from "../shared/format.js";
import { CALENDAR_UNITS } from "./aggregate.js";
import { FIGURES, TESTS } from "./question.js";

/** @import { Fields, Kind } from "./fields.js" */
/** @import { Line } from "./question.js" */

/**
 * @typedef {object} Style
 * @property {string} noun
 * @property {number} most
 * @property {Kind} [preferredKind] Of the field that a new line starts with.
 * @property {(kind: Kind, name: string) => [string, string][]} ways What can be done with a field.
 * @property {(line: Line, kind: Kind) => string | false} hint For the value, if it takes one.
 */

// No field's name has a space.
const ANOTHER = "another field";

/** @type {Style} */
export const CONDITION = {
  noun: "condition",
  most: 10,
  ways: (kind) => Object.entries(TESTS).filter(([test]) => kind !== "text" || !/[<>]/.test(test)),
  hint: ({ how }, kind) => !how.endsWith("EXISTS") && (kind === "time" ? "2027-06-01" : "Value"),
};

/** @type {Style} */
export const GROUP = {
  noun: "group",
  most: 3,
  ways(kind, name) {
    /** @type {[string, string][]} */
    const ways = kind === "time" ? [] : [["value", "each value"]];
    if (name === "category") ways.push(["1", "top level"], ["2", "two levels"]);
    if (kind === "number" || kind === "unknown") ways.unshift(["ranges", "in ranges"]);
    if (kind === "time" || kind === "unknown")
      CALENDAR_UNITS.forEach((unit) => ways.push([unit, `by ${unit}`]));
    return ways;
  },
  hint: ({ how }) => how === "ranges" && "10, 50, 100",
};

/** @type {Style} */
export const FIGURE = {
  noun: "figure",
  most: 8,
  preferredKind: "number",
  ways: (kind) =>
    Object.entries(FIGURES).filter(([how]) =>
      kind === "text" ? how === "distinct" : kind !== "time" || !["sum", "mean"].includes(how),
    ),
  hint: () => false,
};

/**
 * The sample that the fields come from may lack a rare one.
 * @param {(name: string) => void} take
 */
function askForField(take) {
  const name = textInput({ required: true, pattern: "[^\\s:,]+" });
  ask(
    { title: "Another field", label: "Use it", submit: () => take(name.value) },
    field("Name", name, "As the catalog spells it, such as screen_size."),
  );
}

/**
 * They are changed in place, since a new select would forget the letters typed into the last.
 * @param {Line} line
 * @param {string} name What it is called aloud.
 * @param {Style} style
 * @param {Fields} fields
 */
function controls(line, name, style, fields) {
  const which = select([], { "aria-label": `${name}: field`, onchange: chooseField });
  const how = select([], { "aria-label": `${name}: how`, onchange: chooseWay });
  const typed = textInput({ "aria-label": `${name}: value`, required: true, value: line.value });
  const kind = () => fields.get(line.field) ?? "unknown";

  function chooseWay() {
    line.how = how.value;
    const hint = style.hint(line, kind());
    Object.assign(typed, { hidden: !hint, disabled: !hint, placeholder: hint || "" });
  }

  /** @param {string} chosen */
  function takeField(chosen) {
    line.field = chosen;
    if (![...which.options].some(({ value }) => value === chosen))
      which.add(new Option(labelOf(chosen), chosen), 0);
    which.value = chosen;

    const ways = style.ways(kind(), chosen);
    fill(
      how,
      ways.map(([value, label]) => new Option(label, value)),
    );
    how.value =
      [line.how, "day"].find((wanted) => ways.some(([value]) => value === wanted)) ?? ways[0][0];
    chooseWay();
  }

  function chooseField() {
    if (which.value !== ANOTHER) return takeField(which.value);
    which.value = line.field;
    askForField(takeField);
  }

  fill(
    which,
    [...fields.keys()].map((value) => new Option(labelOf(value), value)),
    new Option("(Another field…)", ANOTHER),
  );
  typed.addEventListener("input", () => (line.value = typed.value));
  takeField(line.field);
  return [which, how, typed];
}

/**
 * @param {string} title
 * @param {Line[]} lines
 * @param {Style} style
 * @param {Fields} fields
 */
export function lineList(title, lines, style, fields) {
  const place = element("div", { class: "explorer-lines" });
  const adder = button(`Add a ${style.noun}`, add, {
    look: "quiet small",
    symbol: "plus",
    subject: `to “${title}”`,
  });

  function add() {
    const [name] = [...fields].find(([, kind]) => kind === (style.preferredKind ?? "text")) ?? [
      "id",
    ];
    lines.push({ field: name, how: "", value: "" });
    redraw();
    place.lastElementChild?.querySelector("select")?.focus();
  }

  /** @param {number} index */
  function remove(index) {
    lines.splice(index, 1);
    redraw();
    adder.focus();
  }

  function redraw() {
    const rows = lines.map((line, index) => {
      const name = `${title} ${index + 1}`;
      const remover = button("Remove", () => remove(index), {
        look: "quiet",
        symbol: "close",
        hidesLabel: true,
        subject: name,
      });
      return element(
        "div",
        { class: "explorer-line" },
        element("div", {}, controls(line, name, style, fields)),
        remover,
      );
    });
    fill(place, rows);
    adder.hidden = lines.length >= style.most;
  }

  redraw();
  return element(
    "fieldset",
    { class: "explorer-list" },
    element("legend", {}, title),
    place,
    adder,
  );
}
