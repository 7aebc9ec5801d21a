/** The parts that every section is laid out with. */

import { element } from "../shared/dom.js";
import { MISSING, moment, relative } from "../shared/format.js";
import { icon } from "../shared/icons.js";

/** @import { Content } from "../shared/dom.js" */

/** @typedef {"plain" | "info" | "good" | "warning" | "bad"} Tone */
/** @typedef {{ label: string, href: string }} Link */
/** @typedef {{ title: string, lead?: Content, actions?: Content }} Heading */

/**
 * @param {"h1" | "h2"} tag
 * @param {Heading} parts
 */
function heading(tag, { title, lead, actions }) {
  return element(
    "div",
    { class: "heading" },
    element("div", {}, element(tag, {}, title), lead && element("p", { class: "soft" }, lead)),
    actions && element("div", { class: "row" }, actions),
  );
}

/**
 * @param {Heading & { back?: Link, tabs?: (Link & { isCurrent: boolean })[] }} parts
 * @param {Content[]} content
 */
export function page({ back, tabs, ...parts }, ...content) {
  const links = tabs?.map(({ label, href, isCurrent }) =>
    element("a", { href, "aria-current": isCurrent ? "page" : null }, label),
  );
  return element(
    "div",
    { class: "page" },
    back && element("a", { class: "back", href: back.href }, icon("left"), back.label),
    heading("h1", parts),
    links && element("nav", { class: "tabs", "aria-label": parts.title }, links),
    content,
  );
}

/**
 * @param {Heading | null} parts
 * @param {Content[]} content
 */
export function card(parts, ...content) {
  return element("section", { class: "card" }, parts && heading("h2", parts), content);
}

/**
 * Side by side, where there is room.
 * @param {Content[]} content
 */
export function columns(...content) {
  return element("div", { class: "columns" }, content);
}

/** @param {{ label: string, value: Content, note?: Content }[]} figures */
export function stats(figures) {
  const tiles = figures.map(({ label, value, note }) =>
    element(
      "div",
      {},
      element("dt", {}, label),
      element("dd", { class: "figure" }, value),
      note && element("dd", { class: "soft small" }, note),
    ),
  );
  return element("dl", { class: "stats" }, tiles);
}

/**
 * Names and their values. Those without a value are left out.
 * @param {[string, Content][]} pairs
 */
export function facts(pairs) {
  const lines = pairs
    .filter(([, value]) => value || value === 0)
    .map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  return element("dl", { class: "facts" }, lines);
}

/**
 * @param {string} text
 * @param {Tone} tone
 */
export function badge(text, tone = "plain") {
  return element("span", { class: `badge ${tone}` }, text);
}

/**
 * @param {string} label
 * @param {number} done
 * @param {number} total
 */
export function progressBar(label, done, total) {
  return element("progress", { "aria-label": label, max: Math.max(total, 1), value: done });
}

/**
 * "5 minutes ago", with the date and time under the pointer.
 * @param {string | null | undefined} time
 */
export function when(time) {
  return time ? element("time", { datetime: time, title: moment(time) }, relative(time)) : MISSING;
}
