/** The last hour of shoppers' requests, and how fast they were answered. */

import { barChart, lineChart } from "../console/charts.js";
import { card, columns } from "../console/layout.js";
import { counted, duration } from "../shared/format.js";
import { empty } from "../shared/states.js";

/** @import { Series } from "../console/charts.js" */
/** @import { Figures, Traffic } from "./answers.js" */

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const FEWEST_MINUTES = 15;

/**
 * A server that has just started gets fewer and wider bars.
 * @param {Traffic} traffic
 */
function minutesToShow({ minutes, since }) {
  const first = minutes.findLastIndex(({ at }) => at <= since);
  return minutes.slice(Math.max(Math.min(first, minutes.length - FEWEST_MINUTES), 0));
}

/** @param {Traffic} traffic */
export function trafficCards(traffic) {
  if (traffic.requests === 0) {
    const text = `No shopper has asked this server for anything since ${CLOCK.format(new Date(traffic.since))}.`;
    return card({ title: "Traffic" }, empty({ title: "All quiet", text, symbol: "analytics" }));
  }

  const minutes = minutesToShow(traffic);
  const labels = minutes.map(({ at }) => CLOCK.format(new Date(at)));
  /** @type {(name: string, valueOf: (minute: Figures) => number | null) => Series} */
  const series = (name, valueOf) => ({ name, values: minutes.map(valueOf) });
  return columns(
    card(
      {
        title: "Traffic",
        lead: `${counted(traffic.requests, "request")} to this server, by the minute`,
      },
      barChart({
        title: "Requests by the minute",
        labels,
        series: [
          series("Answered", ({ requests, refused, errors }) => requests - refused - errors),
          series("Refused", ({ refused }) => refused),
          series("Failed", ({ errors }) => errors),
        ],
      }),
    ),
    card(
      { title: "Response time", lead: `99% of requests took ${duration(traffic.p99_ms)} or less` },
      lineChart({
        title: "Response time by the minute",
        labels,
        write: duration,
        series: [
          series("Median", ({ p50_ms }) => p50_ms),
          series("95%", ({ p95_ms }) => p95_ms),
          series("99%", ({ p99_ms }) => p99_ms),
        ],
      }),
    ),
  );
}
