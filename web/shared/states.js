/** What stands in for content: while it loads, when there is none, and when it failed. */

import { wasAborted } from "./api.js";
import { element, fill, spoken } from "./dom.js";
import { sentence } from "./format.js";
import { icon } from "./icons.js";

/** @import { Content } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

export function loading() {
  const lines = [1, 2, 3].map(() => element("div", { class: "skeleton" }));
  return element("div", { class: "loading", role: "status" }, spoken("Loading"), lines);
}

/**
 * @param {{ title: string, text?: Content, action?: Content, symbol?: IconName }} parts
 */
export function empty({ title, text, action, symbol = "empty" }) {
  return element(
    "div",
    { class: "state" },
    icon(symbol),
    element("p", { class: "state-title" }, title),
    text && element("p", {}, text),
    action,
  );
}

/** @param {unknown} error */
export function messageOf(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}

/**
 * @param {unknown} error
 * @param {() => void} [retry]
 */
export function failure(error, retry) {
  const shown = empty({
    title: "This could not be loaded",
    text: messageOf(error),
    symbol: "alert",
    action: retry && element("button", { type: "button", onclick: retry }, "Try again"),
  });
  shown.classList.add("failure");
  shown.setAttribute("role", "alert");
  return shown;
}

/**
 * @param {"info" | "good" | "warning" | "bad"} tone
 * @param {Content[]} content
 */
export function notice(tone, ...content) {
  const symbols = /** @type {const} */ ({ info: "info", good: "check", warning: "alert" });
  return element(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" ? "alert" : null },
    icon(tone === "bad" ? "alert" : symbols[tone]),
    element("div", {}, content),
  );
}

/**
 * A place that shows what `load` gives, and the other states meanwhile. What it has stays in view
 * during a `reload`, and of several loads only the last counts.
 * @template Data
 * @param {() => Promise<Data>} load
 * @param {(data: Data, reload: () => Promise<void>) => Content} show
 * @returns {HTMLDivElement & { reload: () => Promise<void> }}
 */
export function deferred(load, show) {
  const place = element("div", { class: "deferred" }, loading());
  let latest = 0;

  async function reload() {
    const turn = ++latest;
    place.setAttribute("aria-busy", "true");
    try {
      const data = await load();
      if (turn === latest) fill(place, show(data, reload));
    } catch (error) {
      if (turn === latest && !wasAborted(error)) fill(place, failure(error, reload));
    }
    if (turn === latest) place.removeAttribute("aria-busy");
  }

  reload();
  return Object.assign(place, { reload });
}
