/** Buttons that do something, dialogs that ask first, and the word that it is done. */

import { element, newId, spoken } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { messageOf } from "../shared/states.js";
import { form, whileBusy } from "./forms.js";

/** @import { Api, Query } from "../shared/api.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { IconName } from "../shared/icons.js" */

const TOAST_MILLISECONDS = 6000;

// Outside the body, so that a toast outlives the page that raised it.
const toasts = element("div", { class: "toasts", role: "status" });
document.documentElement.append(toasts);

/**
 * News of a failure stays until it is dismissed.
 * @param {string} message
 * @param {"good" | "bad"} tone
 */
export function toast(message, tone = "good") {
  const dismiss = button("Dismiss", () => shown.remove(), {
    look: "quiet small",
    symbol: "close",
    hidesLabel: true,
  });
  const shown = element(
    "div",
    { class: `toast ${tone}` },
    icon(tone === "good" ? "check" : "alert"),
    element("p", {}, message),
    dismiss,
  );
  toasts.replaceChildren(shown);
  if (tone === "good") setTimeout(() => shown.remove(), TOAST_MILLISECONDS);
}

/**
 * It is busy until `action` settles, and a toast tells what that throws.
 * @param {string} label
 * @param {() => unknown} action
 * @param {object} options
 * @param {string} [options.look] Any of primary, danger, quiet and small.
 * @param {IconName} [options.symbol]
 * @param {boolean} [options.hidesLabel]
 * @param {string} [options.subject] Read aloud after the label, to tell one row's from the next.
 * @returns {HTMLButtonElement}
 */
export function button(label, action, { look, symbol, hidesLabel, subject } = {}) {
  const name = subject ? `${label} ${subject}` : label;
  /** @type {HTMLButtonElement} */
  const made = element(
    "button",
    {
      type: "button",
      class: look,
      title: hidesLabel ? label : null,
      "aria-label": subject ? name : null,
      "data-focus": name,
      onclick: () => whileBusy(made, action, (error) => toast(messageOf(error), "bad")),
    },
    symbol && icon(symbol),
    hidesLabel ? spoken(label) : label,
  );
  return made;
}

/**
 * Shows it at once. `close()` also removes it, and so does leaving the page.
 * @param {{ title: string, isWide?: boolean }} parts
 * @param {Content[]} content
 */
export function dialog({ title, isWide }, ...content) {
  const heading = element("h2", { id: newId() }, title);
  const close = button("Close", () => made.close(), {
    look: "quiet",
    symbol: "close",
    hidesLabel: true,
  });
  /** @type {HTMLDialogElement} */
  const made = element(
    "dialog",
    {
      class: isWide ? "dialog wide" : "dialog",
      "aria-labelledby": heading.id,
      onclose: () => made.remove(),
    },
    element("div", { class: "stack" }, heading, content),
    close,
  );
  document.body.append(made);
  made.showModal();
  return made;
}

/**
 * A form in a dialog, which stays open while `submit` throws.
 * @param {object} parts
 * @param {string} parts.title
 * @param {string} parts.label Of the main button.
 * @param {() => unknown} parts.submit
 * @param {boolean} [parts.isDangerous]
 * @param {boolean} [parts.isWide]
 * @param {Content[]} content
 */
export function ask({ title, label, submit, isDangerous, isWide }, ...content) {
  async function submitAndClose() {
    await submit();
    shown.close();
  }

  const buttons = button("Cancel", () => shown.close());
  /** @type {HTMLDialogElement} */
  const shown = dialog(
    { title, isWide },
    form({ submit: submitAndClose, label, isDangerous, buttons }, content),
  );
  if (isDangerous) buttons.focus();
}

/**
 * Saves an answer as a file. A plain link would not carry the key.
 * @param {Api} api
 * @param {string} path
 * @param {string} fileName
 * @param {{ query?: Query, body?: unknown }} options With a body, it is a POST.
 */
export async function download(api, path, fileName, options = {}) {
  const reply = await api.send(options.body ? "POST" : "GET", path, options);
  const link = element("a", { download: fileName });
  link.href = URL.createObjectURL(await reply.blob());
  link.click();
  URL.revokeObjectURL(link.href);
}
