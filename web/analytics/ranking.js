/** Bars that lie on their side, for things whose names are too long to stand under a chart. */

import { element } from "../shared/dom.js";

/** @import { Content } from "../shared/dom.js" */

/**
 * @param {string} title
 * @param {{ label: Content, value: number, text: string }[]} entries `text` is the value in words.
 */
export function ranking(title, entries) {
  const longest = Math.max(...entries.map(({ value }) => Math.abs(value))) || 1;
  const items = entries.map(({ label, value, text }) => {
    const bar = element("span", { class: value < 0 ? "negative" : null });
    bar.style.width = `${(100 * Math.abs(value)) / longest}%`;
    return element(
      "li",
      {},
      element("span", { class: "analytics-text" }, label),
      element("span", { class: "ranking-bar" }, bar),
      element("span", { class: "ranking-value" }, text),
    );
  });
  return element("ol", { class: "ranking series-0", "aria-label": title }, items);
}
