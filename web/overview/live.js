/** Content that keeps itself current, without getting in its reader's way. */

import { wasAborted } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { moment } from "../shared/format.js";
import { deferred, messageOf, notice } from "../shared/states.js";
import { repeat } from "../shared/timing.js";

/** @import { Content } from "../shared/dom.js" */

const REFRESH_MILLISECONDS = 4000;
const MINUTE = 60_000;

/** @param {HTMLElement} place */
function isBeingRead(place) {
  const selection = getSelection();
  const hasSelection = selection?.isCollapsed === false && selection.containsNode(place, true);
  return hasSelection || place.querySelector(".chart:is(:hover, :focus-visible)") !== null;
}

/**
 * So that `fill` can hand the focus on to each one's successor.
 * @param {HTMLElement} place
 */
function markFocusable(place) {
  for (const each of place.querySelectorAll(":is(a, [tabindex]):not([data-focus])")) {
    each.setAttribute(
      "data-focus",
      each.ariaLabel ?? `${each.getAttribute("href")} ${each.textContent}`,
    );
  }
}

/**
 * A place that is drawn again only when its data has changed, or its "5 minutes ago" may have.
 * @template Data
 * @param {(data: Data, rowsShown: number) => Content} show
 */
export function region(show) {
  const place = element("div", { class: "region" });
  let drawn = "";

  /** @param {Data} data */
  function update(data) {
    const wanted = JSON.stringify([data, Math.floor(Date.now() / MINUTE)]);
    if (wanted === drawn || isBeingRead(place)) return;
    drawn = wanted;

    const fresh = element("div", {}, show(data, place.querySelectorAll("tbody tr").length));
    markFocusable(place);
    markFocusable(fresh);
    fill(place, [...fresh.childNodes]);
  }

  return Object.assign(place, { update });
}

/**
 * Loads again and again. When that fails, what was loaded last stays, under a warning.
 * @template Data
 * @param {AbortSignal} signal
 * @param {() => Promise<Data>} load
 * @param {HTMLElement & { update: (data: Data) => void }} view
 */
export function refreshing(signal, load, view) {
  const warning = element("div", { class: "region", role: "status" });
  let loadedAt = 0;

  /** @param {Data} data */
  function show(data) {
    loadedAt = Date.now();
    fill(warning);
    view.update(data);
  }

  /** @param {unknown} error */
  function warn(error) {
    const text = `${messageOf(error)} What you see is from ${moment(loadedAt)}.`;
    if (!wasAborted(error) && warning.textContent !== text) fill(warning, notice("warning", text));
  }

  return deferred(load, (data) => {
    show(data);
    repeat(() => load().then(show, warn), REFRESH_MILLISECONDS, signal);
    return [warning, view];
  });
}
