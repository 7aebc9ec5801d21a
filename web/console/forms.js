/** Labelled controls, and forms that show what the server refused. */

import { ApiError, wasAborted } from "../shared/api.js";
import { element, fill, newId } from "../shared/dom.js";
import { messageOf, notice } from "../shared/states.js";

/** @import { Content, Settings } from "../shared/dom.js" */

/** @typedef {string | { value: string, label: string }} Option */

/** @param {Settings} settings */
export function textInput(settings = {}) {
  return element("input", { type: "text", autocomplete: "off", ...settings });
}

/** @param {Settings} settings */
export function textArea(settings = {}) {
  return element("textarea", { rows: 4, ...settings });
}

/**
 * @param {Option[]} options
 * @param {Settings} settings
 */
export function select(options, settings = {}) {
  const items = options
    .map((each) => (typeof each === "string" ? { value: each, label: each } : each))
    .map(({ value, label }) => element("option", { value }, label));
  return element("select", settings, items);
}

/** @param {Settings} settings */
export function checkbox(settings = {}) {
  return element("input", { type: "checkbox", ...settings });
}

/**
 * @param {string} label
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} control
 * @param {Content} [hint]
 */
export function field(label, control, hint) {
  const help = hint ? element("p", { class: "soft small", id: newId() }, hint) : null;
  control.id ||= newId();
  if (help) control.setAttribute("aria-describedby", help.id);
  const labelled = ["checkbox", "radio"].includes(control.type)
    ? element("label", { class: "choice" }, control, label)
    : [element("label", { for: control.id }, label), control];
  return element("div", { class: "field" }, labelled, help);
}

/**
 * Fields side by side, where there is room.
 * @param {Content[]} content
 */
export function fieldRow(...content) {
  return element("div", { class: "field-row" }, content);
}

/**
 * @param {string} legend
 * @param {Content[]} content
 */
export function fieldGroup(legend, ...content) {
  return element(
    "fieldset",
    { class: "field-group" },
    element("legend", {}, legend),
    element("div", { class: "stack" }, content),
  );
}

/**
 * Runs `work` unless the button is still at its last. It stays enabled, and so keeps the focus.
 * @param {HTMLButtonElement} button
 * @param {() => unknown} work
 * @param {(error: unknown) => void} onFailure
 */
export async function whileBusy(button, work, onFailure) {
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    if (!wasAborted(error)) onFailure(error);
  }
  button.removeAttribute("aria-busy");
}

/**
 * What `submit` throws is shown above the buttons. If that names a parameter, the control with that
 * `name` is marked, and gets the focus.
 * @param {object} parts
 * @param {() => unknown} parts.submit
 * @param {string} parts.label Of the main button.
 * @param {boolean} [parts.isDangerous]
 * @param {Content} [parts.buttons] Others, beside it.
 * @param {Content[]} content
 */
export function form({ submit, label, isDangerous, buttons }, ...content) {
  const button = element("button", { class: isDangerous ? "primary danger" : "primary" }, label);
  const problem = element("div", { class: "form-problem", hidden: true });
  const made = element(
    "form",
    { class: "stack", onsubmit },
    content,
    problem,
    element("div", { class: "row form-buttons" }, button, buttons),
  );

  /** @param {unknown} error */
  function showProblem(error) {
    const culprit = error instanceof ApiError && made.elements.namedItem(error.parameter ?? "");
    problem.hidden = false;
    fill(problem, notice("bad", messageOf(error)));
    problem.scrollIntoView({ block: "nearest" });
    if (culprit instanceof HTMLElement) {
      culprit.setAttribute("aria-invalid", "true");
      culprit.focus();
    }
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    problem.hidden = true;
    for (const control of made.elements) control.removeAttribute("aria-invalid");
    whileBusy(button, submit, showProblem);
  }

  return made;
}
