/** Signs in, and then shows the section that the address names. */

import { Api, hasStatus, queryString, route } from "../shared/api.js";
import { fill } from "../shared/dom.js";
import { empty, failure, loading, messageOf } from "../shared/states.js";
import { page } from "./layout.js";
import { sectionsOf } from "./sections.js";
import { shell } from "./shell.js";
import { forgetKey, rememberKey, rememberedKey, signIn } from "./sign_in.js";

/** @import { ApiError, Query } from "../shared/api.js" */
/** @import { Catalog, Visit } from "./sections.js" */

const UNSAVED = "Leave this page? Your changes are not saved.";

/** The visit that is on the screen. */
let current = { ending: new AbortController(), hash: "", isUnsaved: () => false };

/** @param {string} [reason] */
function signOut(reason) {
  current.ending.abort();
  current.isUnsaved = () => false;
  forgetKey();
  fill(document.body, signIn(showAddress, reason));
  document.querySelector("input")?.focus();
}

function mayLeave() {
  return !current.isUnsaved() || confirm(UNSAVED);
}

function readAddress() {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  const parts = path.split("/").filter(Boolean);
  try {
    return { parts: parts.map(decodeURIComponent), query: new URLSearchParams(query) };
  } catch {
    return { parts, query: new URLSearchParams(query) };
  }
}

/**
 * @param {Catalog} catalog
 * @param {Catalog[]} catalogs
 * @returns {Visit}
 */
function newVisit(catalog, catalogs) {
  const { parts, query } = readAddress();
  const own = current;
  const signal = own.ending.signal;
  /** @type {Visit["link"]} */
  const link = (path, wanted = {}) => route`#/${catalog.name}/` + path + queryString(wanted);
  const onKeyRefused = (/** @type {ApiError} */ error) => signOut(messageOf(error));

  return {
    api: new Api({ catalog: catalog.name, key: rememberedKey(), signal, onKeyRefused }),
    catalog,
    catalogs,
    path: parts.slice(2),
    query,
    signal,
    link,
    go(path, wanted) {
      own.isUnsaved = () => false;
      if (location.hash === link(path, wanted)) showAddress();
      else location.hash = link(path, wanted);
    },
    remember(/** @type {Query} */ wanted) {
      if (signal.aborted) return;
      own.hash = (location.hash.split("?")[0] || link("overview")) + queryString(wanted);
      history.replaceState(null, "", own.hash);
    },
    reload: showAddress,
    guard(isUnsaved) {
      own.isUnsaved = isUnsaved;
    },
  };
}

/**
 * A catalog that is not there yet can be named, so that its first feed can be uploaded.
 * @param {Catalog[]} catalogs
 * @param {string | undefined} name
 * @returns {Catalog}
 */
function chooseCatalog(catalogs, name) {
  const found = catalogs.find((each) => each.name === (name ?? "main"));
  return (
    found ?? (name === undefined ? catalogs[0] : null) ?? { name: name ?? "main", kind: "offers" }
  );
}

/**
 * @param {Catalog[]} catalogs
 * @param {boolean} takesFocus
 */
async function showSection(catalogs, takesFocus) {
  const [catalogName, sectionName = "overview"] = readAddress().parts;
  const visit = newVisit(chooseCatalog(catalogs, catalogName), catalogs);
  const section = sectionsOf(visit.catalog).find((each) => each.name === sectionName);
  const missing = empty({ title: "There is no such page", text: "Choose one from the menu." });
  const content = await section?.load().then(
    ({ show }) => (visit.signal.aborted ? null : show(visit)),
    // A browser never asks again for a module that it failed to get.
    () =>
      page(
        { title: section.title },
        failure("the server cannot be reached", () => location.reload()),
      ),
  );
  if (visit.signal.aborted) return;

  const leave = () => mayLeave() && signOut();
  fill(
    document.body,
    shell(visit, section, content ?? page({ title: "Not found" }, missing), leave),
  );
  document.title = `${document.querySelector("h1")?.textContent} · ${visit.catalog.name} · Aisle`;
  if (takesFocus) {
    document.querySelector("main")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

async function showAddress() {
  // A link that signs in has the key after the #, which a browser sends to nobody.
  if (location.hash.startsWith("#key=")) {
    const linked = new URLSearchParams(location.hash.slice(1));
    const catalog = linked.get("catalog");
    rememberKey(linked.get("key") ?? "");
    history.replaceState(null, "", catalog ? route`#/${catalog}/overview` : location.pathname);
  }
  if (!rememberedKey()) return signOut();

  const isInside = document.querySelector("main") !== null;
  const takesFocus = isInside && current.hash !== location.hash;
  current.ending.abort();
  current = { ending: new AbortController(), hash: location.hash, isUnsaved: () => false };
  const signal = current.ending.signal;
  if (!isInside) fill(document.body, loading());
  document.body.setAttribute("aria-busy", "true");
  try {
    const { catalogs } = await new Api({ key: rememberedKey(), signal }).get("/v1/catalogs");
    await showSection(catalogs, takesFocus);
  } catch (error) {
    if (signal.aborted) return;
    if (hasStatus(error, 401, 403)) signOut(messageOf(error));
    else
      fill(
        document.querySelector(".content") ?? document.body,
        page({ title: "Console" }, failure(error, showAddress)),
      );
  }
  if (signal === current.ending.signal) document.body.removeAttribute("aria-busy");
}

addEventListener("hashchange", () => {
  if (mayLeave()) showAddress();
  else history.pushState(null, "", current.hash);
});
addEventListener("beforeunload", (event) => {
  if (current.isUnsaved()) event.preventDefault();
});
showAddress();
