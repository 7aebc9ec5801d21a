/** The period and the channel that events are looked at for. Both are kept in the address. */

import { field, select, textInput } from "../console/forms.js";
import { element } from "../shared/dom.js";
import { deferred } from "../shared/states.js";
import { aggregate } from "./aggregate.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */

/** @typedef {{ since: string, until: string, unit: string, channel: string | undefined }} Period */

const DAY_MILLISECONDS = 86_400_000;
const USUAL_DAYS = "30";
const CHOSEN_DATES = "dates";
const MOST_CHANNELS = 500;
const PERIODS = [
  { value: "1", label: "Today" },
  { value: "7", label: "Last 7 days" },
  { value: "30", label: "Last 30 days" },
  { value: "90", label: "Last 90 days" },
  { value: "365", label: "Last 365 days" },
  { value: CHOSEN_DATES, label: "Choose dates…" },
];

/** @param {Visit} visit */
export function periodQuery({ query }) {
  return Object.fromEntries(
    ["days", "first", "last", "channel"].map((name) => [name, query.get(name)]),
  );
}

/**
 * Midnight on the reader's clocks.
 * @param {Date} day
 * @param {number} daysLater
 */
function startOf(day, daysLater) {
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + daysLater);
}

/** @param {number} daysAgo */
function dateText(daysAgo) {
  const day = startOf(new Date(), -daysAgo);
  return new Date(day.getTime() - day.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/**
 * @param {string} first
 * @param {string} last
 */
function between(first, last) {
  const since = new Date(`${first}T00:00`);
  const until = startOf(new Date(`${last}T00:00`), 1);
  const days = Math.round((until.getTime() - since.getTime()) / DAY_MILLISECONDS);
  if (!(days > 0)) throw new Error("choose a first day, and a last day that is not before it");
  const [unit] = Object.entries({ hour: 2, day: 100, week: 800 }).find(
    ([, most]) => days <= most,
  ) ?? ["month"];
  return { since: since.toISOString(), until: until.toISOString(), unit };
}

/**
 * It gains the channels that have events, the busiest first.
 * @param {Visit} visit
 */
function channelChoice({ api, query }) {
  const chosen = query.get("channel") ?? "";
  const choice = select([{ value: "", label: "All channels" }, ...(chosen ? [chosen] : [])], {
    value: chosen,
  });
  const question = {
    from: "events",
    group_by: ["channel"],
    sort: ["count:desc"],
    limit: MOST_CHANNELS,
  };
  aggregate(api, question).then(
    ({ rows }) => {
      const others = rows.filter(({ channel }) => channel && channel !== chosen);
      choice.append(...others.map(({ channel }) => element("option", {}, channel)));
    },
    () => {}, // the report below meets the same fault, and tells of it
  );
  return choice;
}

/**
 * The controls, and below them what `show` makes of what `load` gives.
 * @template Data
 * @param {Visit} visit
 * @param {(period: Period) => Promise<Data>} load
 * @param {(data: Data, period: Period) => Content} show
 * @param {Content} [moreControls]
 */
export function overPeriod(visit, load, show, moreControls) {
  const { query } = visit;
  const known = PERIODS.find(({ value }) => value === query.get("days"));
  const days = select(PERIODS, { value: known?.value ?? USUAL_DAYS });
  const first = textInput({
    type: "date",
    value: query.get("first") ?? dateText(Number(USUAL_DAYS) - 1),
  });
  const last = textInput({ type: "date", value: query.get("last") ?? dateText(0) });
  const dates = [field("First day", first), field("Last day", last)];
  const channel = channelChoice(visit);

  async function loadChosen() {
    const hasDates = days.value === CHOSEN_DATES;
    dates.forEach((each) => (each.hidden = !hasDates));
    const span = hasDates
      ? between(first.value, last.value)
      : between(dateText(Number(days.value) - 1), dateText(0));
    const period = { ...span, channel: channel.value || undefined };
    return { period, data: await load(period) };
  }

  function onchange() {
    const chosen = {
      days: days.value,
      first: first.value,
      last: last.value,
      channel: channel.value,
    };
    Object.entries(chosen).forEach(([name, value]) => query.set(name, value));
    if (days.value !== CHOSEN_DATES) ["first", "last"].forEach((name) => query.delete(name));
    visit.remember(periodQuery(visit));
    result.reload();
  }

  const result = deferred(loadChosen, ({ data, period }) => show(data, period));
  [days, first, last, channel].forEach((control) => control.addEventListener("change", onchange));
  return [
    element(
      "div",
      { class: "analytics-controls" },
      moreControls,
      field("Period", days),
      dates,
      field("Channel", channel),
    ),
    result,
  ];
}
