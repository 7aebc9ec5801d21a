/** The fields that say when a search rule applies. */

import { listed, partsOf } from "../console/editing.js";
import { checkbox, field, fieldRow, textArea, textInput } from "../console/forms.js";
import { phrasesOf } from "./rule_shape.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Rule } from "./rule_shape.js" */

/**
 * @param {string} name
 * @param {string[]} items
 */
function linesInput(name, items) {
  const control = textArea({
    name,
    rows: Math.min(Math.max(items.length, 2), 8),
    value: items.join("\n"),
  });
  return { control, read: () => filled(partsOf(control.value, "\n")) };
}

/** @param {string[]} items */
function filled(items) {
  return items.length > 0 ? items : undefined;
}

/**
 * A day, and perhaps a time. An offset that the stored one has is kept.
 * @param {"starts" | "ends"} name
 * @param {string | undefined} stored
 * @param {{ day: string, time: string, whenEmpty: string }} labels
 */
function momentFields(name, stored, labels) {
  const [, date, clock, offset = ""] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)[\d:.]*(.*))?/.exec(stored ?? "") ?? [];
  const day = textInput({ type: "date", name, value: date });
  const time = textInput({ type: "time", value: clock });
  const zone = offset ? `In UTC${offset.replace("Z", "")}.` : "In the channel’s time zone.";
  // A time without its day would be dropped without a word.
  time.addEventListener("input", () => (day.required = time.value !== ""));
  return {
    shown: [field(labels.day, day, labels.whenEmpty), field(labels.time, time, zone)],
    read: () =>
      day.value && time.value ? `${day.value}T${time.value}:00${offset}` : day.value || undefined,
  };
}

/** @param {Rule} rule */
function queryFields(rule) {
  const phrases = phrasesOf(rule);
  const exact = linesInput(
    "query",
    phrases.is.filter((phrase) => phrase.trim()),
  );
  const starts = linesInput("starts_with", phrases.starts_with);
  const contains = linesInput("contains", phrases.contains);
  const whenBlank = checkbox({ checked: phrases.is.some((phrase) => !phrase.trim()) });

  function read() {
    const is = filled([...(exact.read() ?? []), ...(whenBlank.checked ? [""] : [])]);
    return starts.read() || contains.read()
      ? { is, starts_with: starts.read(), contains: contains.read() }
      : is;
  }

  const hint = "One phrase on each line.";
  const shown = [
    fieldRow(
      field("The search is exactly", exact.control, hint),
      field("Or starts with", starts.control, hint),
      field("Or contains", contains.control, hint),
    ),
    field("Or nothing is typed, as on a category page", whenBlank),
  ];
  return { shown, read };
}

/**
 * @param {Visit} visit
 * @param {Rule} rule
 */
export function triggerFields(visit, rule) {
  const query = queryFields(rule);
  const categories = linesInput("category", listed(rule.category));
  const channels = linesInput("channels", listed(rule.channels));
  const starts = momentFields("starts", rule.starts, {
    day: "First day",
    time: "From",
    whenEmpty: "Empty means at once.",
  });
  const ends = momentFields("ends", rule.ends, {
    day: "Last day",
    time: "Until",
    whenEmpty: "Empty means for good.",
  });
  const shown = [
    query.shown,
    visit.catalog.kind === "offers" &&
      fieldRow(
        field("Within the categories", categories.control, "One on each line, such as Video > TV."),
        field("On the channels", channels.control, "One on each line. Empty means all."),
      ),
    fieldRow(starts.shown, ends.shown),
  ];
  const read = () => ({
    query: query.read(),
    category: categories.read(),
    channels: channels.read(),
    starts: starts.read(),
    ends: ends.read(),
  });
  return { shown, read };
}
