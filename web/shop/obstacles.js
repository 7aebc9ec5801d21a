/** What stands in the shop's place: no catalog, a closed one, a missing page, or a failure. */

import { ApiError, hasStatus } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { messageOf, notice } from "../shared/states.js";
import { here, linkTo, refined } from "./address.js";
import { recall, remember } from "./session.js";

/** @import { Content } from "../shared/dom.js" */
/** @import { IconName } from "../shared/icons.js" */
/** @import { View } from "./shop.js" */

export function searchKey() {
  return recall("search-key");
}

/**
 * @param {IconName} symbol
 * @param {string} title
 * @param {Content} text
 * @param {Content[]} actions
 * @returns {View}
 */
function obstacle(symbol, title, text, ...actions) {
  const parts = [icon(symbol), element("h1", {}, title), element("p", {}, text), actions];
  const kind = symbol === "alert" ? "state obstacle failure" : "state obstacle";
  return { title, content: element("div", { class: kind }, parts) };
}

/**
 * @param {string} title
 * @param {string} text
 */
export function missingView(title, text) {
  const home = element("a", { class: "button primary", href: linkTo() }, "Go to the home page");
  return obstacle("search", title, text, home);
}

/** @param {() => void} retry */
function keyForm(retry) {
  const input = element("input", {
    id: "search-key",
    type: "password",
    autocomplete: "off",
    // Anything else could not be sent in a header.
    pattern: "\\s*[!-~]+\\s*",
    required: true,
    value: searchKey(),
  });
  const useKey = (/** @type {string} */ key) => {
    remember("search-key", key);
    retry();
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    useKey(input.value.trim());
  };
  return element(
    "form",
    { class: "key-form", onsubmit },
    element("label", { for: input.id }, "Search key"),
    input,
    element("button", { class: "primary" }, "Enter the shop"),
    searchKey() && element("button", { type: "button", onclick: () => useKey("") }, "Use no key"),
  );
}

/**
 * @param {ApiError} error
 * @param {() => void} retry
 */
function closedView(error, retry) {
  if (error.parameter === "channel") {
    return obstacle(
      "key",
      "These prices need a key",
      "This price list is for certain customers, or no longer exists.",
      keyForm(retry),
      element("a", { href: refined({ channel: null }) }, "See the usual prices"),
    );
  }
  return obstacle(
    "key",
    "This shop is not open to the public",
    "If you were given a search key, enter it here. It is kept until you close this tab.",
    searchKey() && notice("bad", "This key is wrong, has expired, or is for another shop."),
    keyForm(retry),
  );
}

function unstockedView() {
  const command = (/** @type {string} */ text) => element("code", {}, text);
  return obstacle(
    "bag",
    "The shelves are still empty",
    [
      `The catalog “${here().get("catalog") || "main"}” has no products yet. `,
      ["Upload a feed in the console, or run ", command("aisle import FEED"), ". "],
      "If it follows a database or a queue, the console shows how that fares. ",
      ["For a sample shop, run ", command("aisle demo"), "."],
    ],
    element("a", { class: "button primary", href: "/admin" }, "Open the console"),
  );
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
export function obstacleView(error, retry) {
  if (error instanceof ApiError && hasStatus(error, 401, 403)) return closedView(error, retry);
  if (error instanceof ApiError && error.parameter === "q")
    return obstacle("search", "This search is too long", "Try just the words that matter most.");
  if (hasStatus(error, 404)) return unstockedView();
  return obstacle(
    "alert",
    "This could not be loaded",
    messageOf(error),
    element("button", { type: "button", class: "primary", onclick: retry }, "Try again"),
  );
}
