/** The form that asks for an admin key. The key is kept for as long as the tab is open. */

import { Api } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { notice } from "../shared/states.js";
import { field, form, textInput } from "./forms.js";

const STORED_AS = "aisle.admin-key";

export function rememberedKey() {
  return sessionStorage.getItem(STORED_AS) ?? "";
}

/** @param {string} key */
export function rememberKey(key) {
  sessionStorage.setItem(STORED_AS, key);
}

export function forgetKey() {
  sessionStorage.removeItem(STORED_AS);
}

/**
 * @param {() => void} enter
 * @param {string} [reason] Why the last key will not do.
 */
export function signIn(enter, reason) {
  const input = textInput({ type: "password", required: true, autocomplete: "current-password" });
  const hint = ["Make one with ", element("code", {}, "aisle keys create --role admin"), "."];
  const warning = reason ? notice("warning", reason) : null;

  async function submit() {
    const key = input.value.trim();
    warning?.remove();
    if (!/^[!-~]+$/.test(key)) throw new Error("a key has no spaces or accents; copy it again");
    await new Api({ key }).get("/v1/catalogs");
    rememberKey(key);
    enter();
  }

  document.title = "Sign in · Aisle";
  return element(
    "main",
    { class: "entrance" },
    element(
      "div",
      { class: "card" },
      element("img", { src: "/assets/shared/logo.svg", alt: "", width: 40, height: 40 }),
      element("h1", {}, "Sign in to Aisle"),
      warning,
      form({ submit, label: "Sign in" }, field("Admin key", input, hint)),
    ),
  );
}
