/** Bar and line charts. They are drawn for their width, so their letters keep their size. */

import { element, fill, shape } from "../shared/dom.js";
import { count, shortCount } from "../shared/format.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {(number | null)[]} values One for each label. Null leaves a gap.
 */
/**
 * @typedef {object} Chart
 * @property {string} title For those who cannot see it.
 * @property {string[]} labels
 * @property {Series[]} series Up to five. Bars are stacked.
 * @property {(value: number) => string} [write] A value in words. Without it, values are counts.
 */
/**
 * @typedef {object} Frame
 * @property {number} step The width that each label has.
 * @property {(index: number) => number} x The middle of that.
 * @property {(value: number) => number} y
 */

const HEIGHT = 200;
const TOP = 10;
const BOTTOM = 24;
const LETTER_WIDTH = 6.5;
const WIDEST_BAR = 56;

/**
 * Round numbers that take in zero and all the values.
 * @param {number[]} values
 * @param {boolean} areWhole
 */
function ticksAround(values, areWhole) {
  const lowest = Math.min(0, ...values);
  const highest = Math.max(0, ...values);
  const rough = Math.max((highest - lowest || 1) / 4, areWhole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  const first = Math.floor(lowest / step);
  const steps = Math.max(Math.ceil(highest / step) - first, 1);
  return Array.from({ length: steps + 1 }, (_, i) => (first + i) * step);
}

/** @param {string[]} texts */
function widthOf(texts) {
  return Math.max(0, ...texts.map((text) => text.length)) * LETTER_WIDTH + 10;
}

/**
 * @param {Chart} chart
 * @param {number} width
 * @param {number[]} levels The values that have to fit.
 */
function axes({ labels, write }, width, levels) {
  const ticks = ticksAround(levels, !write);
  const span = ticks[ticks.length - 1] - ticks[0];
  const names = ticks.map(write ?? shortCount);
  const left = widthOf(names);
  const step = (width - left) / Math.max(labels.length, 1);
  const every = Math.ceil(widthOf(labels) / step);
  /** @type {Frame} */
  const frame = {
    step,
    x: (index) => left + (index + 0.5) * step,
    y: (value) => HEIGHT - BOTTOM - ((value - ticks[0]) / span) * (HEIGHT - BOTTOM - TOP),
  };
  const rules = ticks.map((tick, index) => [
    shape("line", { x1: left, x2: width, y1: frame.y(tick), y2: frame.y(tick) }),
    shape("text", { x: left - 8, y: frame.y(tick) + 4, "text-anchor": "end" }, names[index]),
  ]);
  const places = labels.map((label, index) => {
    const fits = index % every === 0 && frame.x(index) + (label.length * LETTER_WIDTH) / 2 <= width;
    return (
      fits && shape("text", { x: frame.x(index), y: HEIGHT - 6, "text-anchor": "middle" }, label)
    );
  });
  return { frame, drawn: shape("g", { class: "axes" }, rules, places) };
}

/**
 * @param {Series[]} series
 * @param {number} index
 */
function sumAt(series, index) {
  return series.reduce((sum, { values }) => sum + Math.max(values[index] ?? 0, 0), 0);
}

/**
 * @param {Chart} chart
 * @param {Frame} frame
 */
function bars({ labels, series }, { step, x, y }) {
  const width = Math.min(step * 0.72, WIDEST_BAR);
  return series.map((each, place) =>
    labels.map((_, index) => {
      const value = each.values[index] ?? 0;
      // A single offer among a million still shows.
      const height = Math.max(y(0) - y(value), 2);
      const top = y(sumAt(series.slice(0, place), index)) - height;
      return (
        value > 0 &&
        shape("rect", {
          class: `series-${place}`,
          x: x(index) - width / 2,
          y: top,
          width,
          height,
          rx: 2,
        })
      );
    }),
  );
}

/**
 * @param {Chart} chart
 * @param {Frame} frame
 */
function lines({ series }, { x, y }) {
  return series.map(({ values }, place) => {
    const steps = values.map((value, index) => {
      if (value === null) return "";
      const point = `${x(index)} ${y(value)}`;
      return (values[index - 1] ?? null) === null ? `M${point}h0` : `L${point}`;
    });
    // A value with no neighbour makes no line.
    const dots = values.map((value, index) => {
      const isAlone = (values[index - 1] ?? values[index + 1] ?? null) === null;
      return (
        value !== null &&
        isAlone &&
        shape("circle", { class: `series-${place}`, cx: x(index), cy: y(value), r: 3.5 })
      );
    });
    return [shape("path", { class: `line series-${place}`, d: steps.join("") }), dots];
  });
}

/**
 * @param {Chart} chart
 * @param {number} index
 */
function reading({ labels, series, write = count }, index) {
  const values = series.flatMap(({ name, values: all }) => {
    const value = all[index] ?? null;
    return value === null ? [] : [`${name} ${write(value)}`];
  });
  return `${labels[index]}: ${values.join(", ") || "nothing"}`;
}

/**
 * The pointer and the arrow keys read its values out.
 * @param {Chart} chart
 * @param {number[]} levels The values that have to fit.
 * @param {typeof bars | typeof lines} marks
 */
function figure(chart, levels, marks) {
  const canvas = shape("svg", { height: HEIGHT, "aria-hidden": true });
  const readout = element("span", { class: "readout", "aria-live": "polite" });
  const legend = chart.series.map(({ name }, place) =>
    element("span", { class: `legend series-${place}` }, name),
  );
  const last = chart.labels.length - 1;
  let chosen = last + 1;

  /** @param {number} index */
  function choose(index) {
    chosen = Math.min(Math.max(index, 0), last);
    canvas
      .querySelectorAll(".band")
      .forEach((band, place) => band.classList.toggle("chosen", place === chosen));
    readout.textContent = reading(chart, chosen);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown({ key }) {
    if (key === "ArrowLeft" || key === "ArrowRight")
      choose(chosen + (key === "ArrowLeft" ? -1 : 1));
  }

  const settings = {
    class: "chart",
    tabindex: 0,
    "aria-label": chart.title,
    "data-focus": chart.title,
    onkeydown,
  };
  const made = element("figure", settings, canvas, element("figcaption", {}, legend, readout));

  new ResizeObserver(() => {
    if (made.clientWidth === 0) return;
    const { frame, drawn } = axes(chart, made.clientWidth, levels);
    const bands = chart.labels.map((_, index) =>
      shape("rect", {
        class: "band",
        x: frame.x(index) - frame.step / 2,
        width: frame.step,
        height: HEIGHT - BOTTOM,
        onpointerenter: () => choose(index),
      }),
    );
    fill(canvas, drawn, marks(chart, frame), bands);
  }).observe(made);
  return made;
}

/** @param {Chart} chart */
export function barChart(chart) {
  return figure(
    chart,
    chart.labels.map((_, index) => sumAt(chart.series, index)),
    bars,
  );
}

/** @param {Chart} chart */
export function lineChart(chart) {
  return figure(
    chart,
    chart.series.flatMap(({ values }) => values.map(Number)),
    lines,
  );
}
