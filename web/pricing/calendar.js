/** A month of the rules that have dates, as bars over its weeks. */

import { button } from "../console/actions.js";
import { field } from "../console/forms.js";
import { card } from "../console/layout.js";
import { route } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { empty } from "../shared/states.js";
import { textOf } from "./exact.js";
import { loaded } from "./loaded.js";
import { channelFilter, ruleTable } from "./rule_list.js";
import { appliesTo, loadPricing, zonesOf } from "./section.js";
import { addDays, daysBetween, daysOf, phaseOf, timeInWords, todayIn } from "./times.js";
import { PHASES, effectOf, ruleSentence } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Channel, Pricing, Rule } from "./section.js" */
/** @import { Phase } from "./times.js" */

/** @typedef {{ rule: Rule, phase: Phase, first: string, last: string }} Campaign */
/**
 * @typedef {object} View
 * @property {Visit} visit
 * @property {Pricing} pricing
 * @property {string} month Like 2027-06.
 * @property {string} today
 * @property {{ month: string, channel?: string }} query What leads back to this view.
 */

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const MOST_BARS = 6;
const MONTHS = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });
const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {string} day */
function monthOf(day) {
  return day.slice(0, "2027-06".length);
}

/**
 * @param {string} month
 * @param {1 | -1} step
 */
function neighbour(month, step) {
  return monthOf(addDays(`${month}-15`, step * 30));
}

/**
 * @param {Pricing} pricing
 * @param {Channel | undefined} channel
 * @returns {Campaign[]}
 */
function campaignsOf(pricing, channel) {
  return pricing.rules
    .filter((rule) => (rule.starts || rule.ends) && (!channel || appliesTo(rule, channel)))
    .map((rule) => {
      const zones = channel ? [channel.zone] : zonesOf(rule, pricing);
      const { first = "0000-01-01", last = "9999-12-31" } = daysOf(rule, zones);
      return { rule, phase: phaseOf(rule, zones), first, last };
    })
    .sort((left, right) => left.first.localeCompare(right.first));
}

/**
 * @param {View} view
 * @param {string} day
 */
function dayLink({ visit, month, today, query }, day) {
  const label = `Start a campaign on ${timeInWords(day)}`;
  const settings = {
    class: monthOf(day) === month ? "calendar-day" : "calendar-day outside",
    href: visit.link("pricing/new-rule", { starts: day, ...query }),
    title: label,
    "aria-label": label,
    "aria-current": day === today ? "date" : null,
  };
  return element("a", settings, element("span", {}, Number(day.slice(-2))));
}

/**
 * @param {View} view
 * @param {Campaign} campaign
 * @param {string} monday
 */
function bar({ visit, pricing, query }, { rule, phase, first, last }, monday) {
  const [from, to] = [daysBetween(monday, first), daysBetween(monday, last)];
  const id = textOf(rule.id);
  const made = element(
    "a",
    {
      class: `calendar-bar ${phase}`,
      href: visit.link(route`pricing/rules/${id}`, query),
      title: `${PHASES[phase][0]}. ${ruleSentence(rule, pricing)}`,
    },
    element("strong", {}, id),
    ` ${effectOf(rule, pricing)}`,
  );
  made.classList.toggle("continued", from < 0);
  made.classList.toggle("continuing", to >= WEEKDAYS.length);
  made.style.gridColumn = `${Math.max(from, 0) + 1} / ${Math.min(to + 1, WEEKDAYS.length) + 1}`;
  return made;
}

/**
 * @param {View} view
 * @param {Campaign[]} campaigns
 * @param {string} monday
 */
function week(view, campaigns, monday) {
  const days = WEEKDAYS.map((_, index) => addDays(monday, index));
  const sunday = addDays(monday, WEEKDAYS.length - 1);
  const running = campaigns.filter(({ first, last }) => first <= sunday && last >= monday);
  // Where they do not all fit, the latest to start are the news.
  const bars = running.slice(-MOST_BARS).map((campaign) => bar(view, campaign, monday));
  const more =
    running.length > MOST_BARS &&
    element(
      "p",
      { class: "calendar-more soft small" },
      `and ${count(running.length - MOST_BARS)} more`,
    );
  return element(
    "div",
    { class: "calendar-week", role: "group", "aria-label": `Week of ${timeInWords(monday)}` },
    element(
      "div",
      { class: "calendar-days" },
      days.map((day) => dayLink(view, day)),
    ),
    element("div", { class: "calendar-bars" }, bars, more),
  );
}

/**
 * @param {View} view
 * @param {Campaign[]} campaigns
 */
function monthGrid(view, campaigns) {
  const first = `${view.month}-01`;
  const weeks = [];
  let monday = addDays(first, -((new Date(first).getUTCDay() + 6) % WEEKDAYS.length));
  for (; monthOf(monday) <= view.month; monday = addDays(monday, WEEKDAYS.length)) {
    weeks.push(week(view, campaigns, monday));
  }
  const names = WEEKDAYS.map((name) => element("span", {}, name));
  return element(
    "div",
    { class: "calendar" },
    element("div", { class: "calendar-names", "aria-hidden": true }, names),
    weeks,
  );
}

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 */
function calendarOf(visit, pricing) {
  const choice = channelFilter(pricing, visit.query.get("channel"));
  const place = element("div", { class: "stack" });
  const choiceField = field("Channel", choice);
  let wanted = /^[12]\d{3}-(0[1-9]|1[0-2])$/.exec(visit.query.get("month") ?? "")?.[0];

  /** @param {string | undefined} month */
  function turnTo(month) {
    wanted = month;
    visit.remember({ month, channel: choice.value });
    draw();
  }

  function draw() {
    const channel = pricing.channels.get(choice.value);
    const today = todayIn(channel?.zone ?? OWN_ZONE);
    const month = wanted ?? monthOf(today);
    const query = { month, channel: channel?.name };
    const campaigns = campaignsOf(pricing, channel);
    const title = MONTHS.format(Date.parse(month));
    const starts = monthOf(today) === month ? today : `${month}-01`;
    const days = channel ? `those of ${channel.zone}` : "on each channel's own clock";
    const lead = `Days are ${days}. Choose one to start a campaign.`;
    const actions = element(
      "a",
      { class: "button primary", href: visit.link("pricing/new-rule", { starts, ...query }) },
      icon("plus"),
      "New campaign",
    );
    const turns = element(
      "div",
      { class: "row" },
      button("Previous month", () => turnTo(neighbour(month, -1)), {
        symbol: "left",
        hidesLabel: true,
      }),
      button("Today", () => turnTo(undefined)),
      button("Next month", () => turnTo(neighbour(month, 1)), {
        symbol: "right",
        hidesLabel: true,
      }),
    );
    const rules = campaigns
      .filter(({ first, last }) => monthOf(first) <= month && monthOf(last) >= month)
      .map(({ rule }) => rule);
    const whenEmpty = empty({
      title: "No campaigns in this month",
      text: "A campaign is a rule with a start or an end.",
      symbol: "calendar",
    });
    fill(
      place,
      card(
        { title, lead, actions },
        element("div", { class: "calendar-controls" }, turns, choiceField),
        monthGrid({ visit, pricing, month, today, query }, campaigns),
      ),
      card(
        { title: "Campaigns of the month" },
        ruleTable(visit, pricing, { rules, whenEmpty, channel, query }),
      ),
    );
  }

  choice.addEventListener("change", () => {
    turnTo(wanted);
    choice.focus();
  });
  draw();
  return place;
}

/** @param {Visit} visit */
export function calendar(visit) {
  return loaded(
    visit,
    () => loadPricing(visit.api),
    (pricing) => calendarOf(visit, pricing),
  );
}
