/** Shows the page that the address names. What is on the screen stays until the next is ready. */

import { element, fill } from "../shared/dom.js";
import { followAddress, here, isListing } from "./address.js";
import { waitingGrid } from "./cards.js";
import { drawer, followFilters } from "./drawer.js";
import { footer, header } from "./frame.js";
import { homeView } from "./home.js";
import { listingView } from "./listing.js";
import { obstacleView, searchKey } from "./obstacles.js";
import { productView } from "./product.js";
import { openShop } from "./shop.js";

/** @import { Move } from "./address.js" */
/** @import { Shop, View } from "./shop.js" */

const top = element("header", { class: "masthead" });
const main = element("main", { class: "width", tabindex: -1 }, waitingGrid());
const bottom = element("footer", { class: "footer" });
const news = element("div", { class: "spoken", role: "status" });

/** @type {{ name: string, shop: Shop, follow: (move: Move) => void } | undefined} */
let opened;
let turn = new AbortController();

/** @param {Shop} [shop] */
function drawFrame(shop) {
  const { content, follow } = header(shop, () => main.focus());
  fill(top, content);
  fill(bottom, footer(shop));
  return follow;
}

/**
 * @param {Move} move
 * @param {AbortSignal} signal
 */
async function shopAtAddress(move, signal) {
  const catalog = here().get("catalog") || "main";
  const channel = here().get("channel") ?? "";
  const name = JSON.stringify([catalog, channel, searchKey()]);
  if (opened?.name !== name) {
    opened = undefined;
    const shop = await openShop(catalog, channel, searchKey());
    signal.throwIfAborted();
    opened = { name, shop, follow: drawFrame(shop) };
  }
  opened.follow(move);
  return opened.shop;
}

/**
 * @param {Shop} shop
 * @param {AbortSignal} signal
 */
function viewAtAddress(shop, signal) {
  if (here().get("product")) return productView(shop, signal);
  return here().get("page") || isListing() ? listingView(shop, signal) : homeView(shop, signal);
}

/**
 * @param {View} view
 * @param {Move} move
 */
function present(view, move) {
  const hadFocus = main.contains(document.activeElement);
  fill(main, view.content);
  main.removeAttribute("aria-busy");
  followFilters(view.filters);
  fill(news, view.news ?? view.title);
  document.title = `${view.title} · Aisle`;
  document.querySelector("meta[name=description]")?.setAttribute("content", view.description ?? "");

  const lostFocus = hadFocus && !main.contains(document.activeElement);
  if (move === "page" || lostFocus) main.focus({ preventScroll: true });
  if (move !== "refinement") scrollTo(0, history.state?.scroll ?? 0);
}

/** @param {Move} move */
async function show(move) {
  turn.abort();
  turn = new AbortController();
  const { signal } = turn;
  main.setAttribute("aria-busy", "true");
  try {
    const view = await viewAtAddress(await shopAtAddress(move, signal), signal);
    if (!signal.aborted) present(view, move);
  } catch (error) {
    if (signal.aborted) return;
    if (!opened) drawFrame();
    present(
      obstacleView(error, () => show("page")),
      move,
    );
  }
}

drawFrame();
fill(document.body, top, main, bottom, drawer, news);
followAddress(show);
