/** Searches as the shopper types, and suggests: a combobox whose focus stays in the input. */

import { element, fill } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { markup } from "../shared/markup.js";
import { go, here, linkTo } from "./address.js";

/** @import { IconName } from "../shared/icons.js" */
/** @import { Suggestions, Value } from "./answers.js" */
/** @import { Shop } from "./shop.js" */

/** @typedef {Value & { parameter: "q" | "brand" | "category" }} Choice */

const PAUSE_MILLISECONDS = 120;
const MOST_LETTERS = 250;

/** @type {Record<Choice["parameter"], { symbol: IconName, note: string, most: number }>} */
const KINDS = {
  q: { symbol: "search", note: "", most: 5 },
  category: { symbol: "overview", note: "Category", most: 3 },
  brand: { symbol: "pricing", note: "Brand", most: 2 },
};

/**
 * @param {Suggestions} answer
 * @returns {Choice[]}
 */
function choicesOf({ completions, popular, categories, brands }) {
  const queries = new Map([...completions.slice(0, 3), ...popular, ...completions].map(byValue));
  /** @type {(parameter: Choice["parameter"], values: Value[]) => Choice[]} */
  const some = (parameter, values) =>
    values.slice(0, KINDS[parameter].most).map((each) => ({ ...each, parameter }));
  return [
    some("q", [...queries.values()]),
    some("category", categories),
    some("brand", brands),
  ].flat();
}

/** @param {Value} each */
function byValue(each) {
  return /** @type {const} */ ([each.value.toLowerCase(), each]);
}

export class SearchBox {
  input = element("input", {
    type: "text",
    role: "combobox",
    placeholder: "Search products",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    enterkeyhint: "search",
    maxlength: MOST_LETTERS,
    "aria-label": "Search products",
    "aria-autocomplete": "list",
    "aria-controls": "suggestions",
    "aria-expanded": false,
    oninput: () => this.#onInput(),
    onkeydown: (event) => this.#onKey(event),
    onclick: () => this.#suggest(),
    onblur: () => this.#close(),
  });
  list = element("ul", {
    id: "suggestions",
    role: "listbox",
    "aria-label": "Suggestions",
    hidden: true,
    // A press must not take the focus, which would close the list before the click.
    onmousedown: (event) => event.preventDefault(),
  });
  form = element(
    "form",
    { class: "search-box", role: "search", onsubmit: (event) => this.#onSubmit(event) },
    this.input,
    element("button", { class: "primary", "aria-label": "Search" }, icon("search")),
    this.list,
  );

  /** @type {Choice[]} */
  #choices = [];
  #active = -1;
  #timer = 0;
  #asking = new AbortController();

  /** @param {Shop} shop */
  constructor(shop) {
    this.shop = shop;
  }

  /** @param {string} text */
  reset(text) {
    clearTimeout(this.#timer);
    this.input.value = text;
    this.#close();
  }

  #close() {
    this.#asking.abort();
    this.#offer([]);
  }

  /** @param {Choice[]} choices */
  #offer(choices) {
    const options = choices.map((choice, place) =>
      element(
        "li",
        { id: `suggestion-${place}`, role: "option", onclick: () => this.#choose(choice) },
        icon(KINDS[choice.parameter].symbol),
        element("span", { class: "suggested" }, markup(choice.highlight ?? "")),
        element(
          "span",
          { class: "soft small" },
          KINDS[choice.parameter].note || count(choice.count),
        ),
      ),
    );
    this.#choices = choices;
    fill(this.list, options);
    this.list.hidden = choices.length === 0;
    this.input.ariaExpanded = String(choices.length > 0);
    this.#activate(-1);
  }

  /** @param {number} place Or -1 for what was typed. */
  #activate(place) {
    this.#active = place;
    [...this.list.children].forEach((option, at) => (option.ariaSelected = String(at === place)));
    if (place < 0) this.input.removeAttribute("aria-activedescendant");
    else this.input.setAttribute("aria-activedescendant", `suggestion-${place}`);
  }

  async #suggest() {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    const asked = this.shop.read("suggest", { q: this.input.value }, signal);
    const choices = await asked.then(choicesOf, () => []);
    if (!signal.aborted && document.activeElement === this.input) this.#offer(choices);
  }

  #onInput() {
    this.#activate(-1);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#suggest();
      go(linkTo({ q: this.input.value, typing: "1" }), "typing", isJustTyped());
    }, PAUSE_MILLISECONDS);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") this.#close();
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;

    event.preventDefault();
    const places = this.#choices.length + 1;
    const step = event.key === "ArrowDown" ? 1 : places - 1;
    if (this.#choices.length === 0) this.#suggest();
    else this.#activate(((this.#active + 1 + step) % places) - 1);
  }

  /** @param {Event} event */
  #onSubmit(event) {
    event.preventDefault();
    this.#choose(this.#choices[this.#active] ?? { parameter: "q", value: this.input.value.trim() });
  }

  /** @param {Choice} choice */
  #choose({ parameter, value }) {
    go(linkTo(value ? { [parameter]: value } : { all: "1" }), "page", isJustTyped());
  }
}

/** All the steps of typing one search are one step on the way back, unless it was refined. */
function isJustTyped() {
  const asTyped = linkTo({ q: here().get("q"), typing: "1" });
  return asTyped === location.pathname + location.search;
}
