/** What shoppers did in a period: the totals, their course over time, and the queries that stand out. */

import { barChart, lineChart } from "../console/charts.js";
import { select } from "../console/forms.js";
import { card, columns, stats } from "../console/layout.js";
import { element, fill } from "../shared/dom.js";
import { MISSING, count, counted, money, percent } from "../shared/format.js";
import { empty } from "../shared/states.js";
import { aggregate, calendarNames, valuesOf } from "./aggregate.js";
import { overPeriod, periodQuery } from "./period.js";
import { REPORTS, loadReport, reportTable } from "./reports.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Question, Row } from "./aggregate.js" */
/** @import { Period } from "./period.js" */
/** @import { Report } from "./reports.js" */

const TOP_ROWS = 8;
const NO_REFUND = "NOT amount < 0";
const PAID = 'type = "purchase" AND amount EXISTS';

/**
 * @param {Visit} visit
 * @param {Period} period
 */
async function load(visit, period) {
  const { since, until, unit, channel } = period;
  const within = `time >= "${since}" AND time < "${until}"`;
  const rowsOf = async (/** @type {Question} */ question) =>
    (await aggregate(visit.api, { from: "events", channel, ...question })).rows;
  const [totals, revenue, course, revenueCourse, top, fruitless] = await Promise.all([
    rowsOf({
      filter: `${within} AND ${NO_REFUND}`,
      group_by: ["type"],
      distinct: ["visitor"],
      numerator: "results = 0",
    }),
    rowsOf({ filter: `${within} AND ${PAID}`, sum: ["amount"], sort: ["count:desc"] }),
    rowsOf({ filter: NO_REFUND, since, until, group_by: [`time:${unit}`, "type"] }),
    rowsOf({ filter: PAID, since, until, group_by: [`time:${unit}`], sum: ["amount"] }),
    loadReport(visit, "top-queries", period, TOP_ROWS),
    loadReport(visit, "no-results", period, TOP_ROWS),
  ]);
  return {
    totals,
    revenue: revenue.filter((row) => row.count),
    course,
    revenueCourse,
    top,
    fruitless,
  };
}

/** @param {Row} row */
function amountOf({ sum_amount, currency }) {
  return money(String(sum_amount), String(currency));
}

/**
 * @param {Row[]} totals
 * @param {Row[]} revenue
 */
function headline(totals, [revenue, ...otherRevenue]) {
  const total = (/** @type {string} */ type, column = "count") =>
    Number(totals.find((row) => row.type === type)?.[column] ?? 0);
  const searches = total("search");
  const fruitless = total("search", "numerator");
  return stats([
    {
      label: "Searches",
      value: count(searches),
      note: `by ${counted(total("search", "distinct_visitor"), "visitor")}`,
    },
    {
      label: "Found nothing",
      value: percent(fruitless / searches),
      note: counted(fruitless, "search", "searches"),
    },
    {
      label: "Clicks",
      value: count(total("click")),
      note: `and ${counted(total("click_out"), "click-out")}`,
    },
    {
      label: "Purchases",
      value: count(total("purchase")),
      note: searches > 0 && `${percent(total("purchase") / searches)} of searches`,
    },
    {
      label: "Revenue",
      value: revenue ? amountOf(revenue) : MISSING,
      note:
        otherRevenue.length > 0 ? `and ${otherRevenue.map(amountOf).join(", ")}` : "less refunds",
    },
  ]);
}

/**
 * @param {Row[]} rows
 * @param {string} unit
 */
function timeline(rows, unit) {
  const times = valuesOf(rows, "time").map(String);

  /** @type {(column: string, value: unknown, figure?: string) => number[]} */
  function where(column, value, figure = "count") {
    const found = new Map(
      rows.filter((row) => row[column] === value).map((row) => [row.time, row[figure]]),
    );
    return times.map((time) => Number(found.get(time) ?? 0));
  }

  return { labels: times.map(calendarNames(unit)), where };
}

/**
 * Amounts are never converted, so it shows one currency at a time.
 * @param {Row[]} rows
 * @param {string[]} currencies
 * @param {string} unit
 */
function revenueCard(rows, currencies, unit) {
  if (currencies.length === 0)
    return card({ title: "Revenue" }, empty({ title: "No purchase came with an amount" }));

  const { labels, where } = timeline(rows, unit);
  const place = element("div");
  const choice = select(currencies, { "aria-label": "Currency", onchange: draw });

  function draw() {
    const style = new Intl.NumberFormat(undefined, {
      style: "currency",
      currency: choice.value,
      trailingZeroDisplay: "stripIfInteger",
    });
    const values = where("currency", choice.value, "sum_amount");
    const series = [{ name: "Revenue", values }];
    const chart = values.every((value) => value >= 0) ? barChart : lineChart;
    fill(place, chart({ title: `Revenue by ${unit}`, labels, series, write: style.format }));
  }

  draw();
  return card({ title: "Revenue", actions: currencies.length > 1 && choice }, place);
}

/**
 * @param {Visit} visit
 * @param {Report} report
 */
function topCard(visit, report) {
  const label = REPORTS.find(({ value }) => value === report.report)?.label ?? "";
  const href = visit.link(`analytics/reports/${report.report}`, periodQuery(visit));
  return card(
    { title: label, actions: element("a", { href, "aria-label": `See all: ${label}` }, "See all") },
    reportTable(visit, { ...report, columns: ["query", "searches"] }, label),
  );
}

/**
 * @param {Visit} visit
 * @param {Awaited<ReturnType<typeof load>>} loaded
 * @param {Period} period
 */
function show(visit, { totals, revenue, course, revenueCourse, top, fruitless }, { unit }) {
  if (totals.length + revenue.length === 0) {
    const text =
      "Searches, clicks and purchases appear here as your shop sends them. The built-in storefront does so by itself.";
    return card(null, empty({ title: "No events in this period", text, symbol: "analytics" }));
  }

  const { labels, where } = timeline(course, unit);
  const series = (/** @type {Record<string, string>} */ types) =>
    Object.entries(types).map(([type, name]) => ({ name, values: where("type", type) }));
  return [
    headline(totals, revenue),
    card(
      {
        title: "Searches and clicks",
        lead: `By ${unit}. A click-out leads to a merchant's own site.`,
      },
      lineChart({
        title: `Searches and clicks by ${unit}`,
        labels,
        series: series({ search: "Searches", click: "Clicks", click_out: "Click-outs" }),
      }),
    ),
    columns(
      card(
        { title: "Purchases" },
        barChart({
          title: `Purchases by ${unit}`,
          labels,
          series: series({ purchase: "Purchases" }),
        }),
      ),
      revenueCard(revenueCourse, valuesOf(revenue, "currency").map(String), unit),
    ),
    columns(topCard(visit, top), topCard(visit, fruitless)),
  ];
}

/** @param {Visit} visit */
export function summary(visit) {
  return overPeriod(
    visit,
    (period) => load(visit, period),
    (loaded, period) => show(visit, loaded, period),
  );
}
