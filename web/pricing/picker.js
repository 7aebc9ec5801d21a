/** A field for several values, which offers real ones while the user types. */

import { field, textInput } from "../console/forms.js";
import { element, fill, newId } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { afterPause } from "../shared/timing.js";

/** @typedef {{ value: string, note?: string }} Suggestion */
/** @typedef {(text: string) => Suggestion[] | Promise<Suggestion[]>} Suggest */

/**
 * The list under an input, which the arrow keys walk.
 * @param {HTMLInputElement} input
 * @param {string} label
 * @param {Suggest} suggest
 * @param {(value: string) => void} take
 */
function suggestionList(input, label, suggest, take) {
  const list = element("ul", {
    id: newId(),
    class: "picker-list",
    role: "listbox",
    "aria-label": `${label} suggestions`,
  });
  /** @type {Suggestion[]} */
  let offered = [];
  let chosen = -1;

  /**
   * @param {Suggestion[]} suggestions
   * @param {number} place
   */
  function show(suggestions, place = -1) {
    [offered, chosen] = [suggestions, place];
    const options = offered.map(({ value, note }, index) =>
      element(
        "li",
        {
          id: `${list.id}-${index}`,
          role: "option",
          "aria-selected": index === chosen,
          onclick: () => finish(value),
        },
        element("span", {}, value),
        note && element("span", { class: "soft small" }, note),
      ),
    );
    fill(list, options);
    list.hidden = offered.length === 0;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  async function refresh() {
    const text = input.value;
    // Without suggestions, a value can still be typed.
    const found = await Promise.resolve(suggest(text.trim())).catch(() => []);
    if (input.value === text && document.activeElement === input) show(found);
  }

  /** @param {string} value */
  function finish(value) {
    show([]);
    take(value);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const value = offered[chosen]?.value ?? input.value.trim();
    if (step && list.hidden) refresh();
    else if (step) show(offered, Math.min(Math.max(chosen + step, 0), offered.length - 1));
    else if (event.key === "Enter" && value && !event.isComposing) finish(value);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  }

  const refreshSoon = afterPause(() => input.value && refresh());
  input.setAttribute("aria-controls", list.id);
  input.addEventListener("keydown", onKey);
  input.addEventListener("click", refresh);
  input.addEventListener("blur", () => show([]));
  input.addEventListener("input", () => {
    show(input.value ? offered : []);
    refreshSoon();
  });
  // The focus stays in the input.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  show([]);
  return list;
}

/**
 * What is typed and not yet confirmed counts as a value too, so that it cannot get lost.
 * @param {object} parts
 * @param {string} parts.label
 * @param {string[]} parts.values
 * @param {Suggest} parts.suggest
 * @param {string} [parts.name]
 * @param {string} [parts.hint]
 * @param {string} [parts.whenEmpty] What no value means. Without it, one is required.
 */
export function picker({ label, values, suggest, name, hint, whenEmpty }) {
  const chosen = new Set(values);
  const input = textInput({ name, role: "combobox", "aria-autocomplete": "list" });
  const chips = element("span", { class: "picker-chips" });
  const content = field(label, input, hint);
  const box = element("div", { class: "picker" });

  /** @param {string} value */
  function chip(value) {
    const onclick = () => change(() => chosen.delete(value));
    const remove = element(
      "button",
      { type: "button", class: "quiet", "aria-label": `Remove ${value}`, onclick },
      icon("close"),
    );
    return element("span", { class: "picker-chip" }, element("span", {}, value), remove);
  }

  function draw() {
    fill(chips, [...chosen].map(chip));
    input.required = !whenEmpty && chosen.size === 0;
    input.placeholder = chosen.size > 0 ? "Add another" : (whenEmpty ?? "Type or choose");
  }

  /** @param {() => void} action */
  function change(action) {
    action();
    draw();
    input.focus();
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {string} value */
  function take(value) {
    input.value = "";
    change(() => chosen.add(value));
  }

  /** @type {Suggest} */
  const suggestOthers = async (text) =>
    (await suggest(text)).filter(({ value }) => !chosen.has(value));

  input.replaceWith(box);
  box.append(chips, input, suggestionList(input, label, suggestOthers, take));
  draw();
  return {
    content,
    input,
    read: () => [...new Set([...chosen, input.value.trim()])].filter(Boolean),
  };
}
