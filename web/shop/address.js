/** All that the shopper has chosen is in the address's query, so any view can be shared. */

/** @typedef {Record<string, string | string[] | null | undefined>} Changes */
/** @typedef {"page" | "refinement" | "typing" | "history"} Move */

const LASTING = ["catalog", "channel"];
const BESIDE_FACETS = ["all", "q", "typing", "category", "min", "max", "sale", "sort", "p"];
const FACET = /^(brand|availability|source|attributes\.[\p{L}\p{M}\p{N}_.]+)$/u;

/** @type {(move: Move) => void} */
let onMove = () => {};

export function here() {
  return new URLSearchParams(location.search);
}

/** The ticked values of each field. */
export function chosenValues(query = here()) {
  const fields = [...query.keys()].filter((name) => FACET.test(name));
  return new Map(fields.map((field) => [field, [...new Set(query.getAll(field))]]));
}

export function isListing(query = here()) {
  return [...query.keys()].some((name) => BESIDE_FACETS.includes(name) || FACET.test(name));
}

/**
 * @param {URLSearchParams} query
 * @param {Changes} changes An empty value takes the parameter away.
 */
function change(query, changes) {
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of [values].flat()) if (value) query.append(name, value);
  }
  return query;
}

/** @param {URLSearchParams} query */
function written(query) {
  return query.size > 0 ? `/?${query}` : "/";
}

/**
 * Another page of the same catalog and channel.
 * @param {Changes} wanted
 */
export function linkTo(wanted = {}) {
  const lasting = [...here()].filter(([name]) => LASTING.includes(name));
  return written(change(new URLSearchParams(lasting), wanted));
}

/**
 * This page with those changes, from its first products on.
 * @param {Changes} changes
 */
export function refined(changes) {
  const query = change(here(), { p: null, ...changes });
  const wouldGoHome = isListing() && !isListing(query) && !query.has("page");
  return written(change(query, wouldGoHome ? { all: "1" } : {}));
}

/**
 * An address that an editor wrote, which stays in this catalog and channel if it is the shop's.
 * @param {string} address
 */
export function withinShop(address) {
  if (address !== "/" && !address.startsWith("/?")) return address;
  const query = new URL(address, location.href).searchParams;
  return linkTo(Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)])));
}

/**
 * @param {string} address
 * @param {Move} move
 * @param {boolean} replaces Whether the way back skips the present address.
 */
export function go(address, move, replaces = false) {
  if (replaces || address === location.pathname + location.search) {
    history.replaceState(null, "", address);
  } else {
    rememberScroll();
    history.pushState(null, "", address);
  }
  onMove(move);
}

/** @param {Changes} changes */
export function refine(changes) {
  go(refined(changes), "refinement");
}

function rememberScroll() {
  history.replaceState({ scroll: scrollY }, "");
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || !isPlain || link.target || link.hash) return;
  if (link.origin !== location.origin || link.pathname !== "/") return;

  event.preventDefault();
  go(link.pathname + link.search, link.hasAttribute("data-focus") ? "refinement" : "page");
}

/**
 * Calls `show` now and after each move. A link with `data-focus` is a refinement: it is drawn
 * again, and keeps the focus.
 * @param {(move: Move) => void} show
 */
export function followAddress(show) {
  onMove = show;
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => show("history"));
  addEventListener("pagehide", rememberScroll);
  addEventListener("click", followLink);
  show("history");
}
