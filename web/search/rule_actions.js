/** The fields that say what a search rule does. */

import { button } from "../console/actions.js";
import { isOfferName, lookUp, nameOf, proposingInput, titleOf } from "../console/catalog.js";
import { listed } from "../console/editing.js";
import { field, fieldGroup, fieldRow, select, textInput } from "../console/forms.js";
import { element } from "../shared/dom.js";
import { DEEPEST_PIN } from "./curation_card.js";
import { weightsOf } from "./rule_shape.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Settings } from "../shared/dom.js" */
/** @import { Hit, Results } from "../console/catalog.js" */
/** @import { Rule, StoredPin, StoredWeight } from "./rule_shape.js" */

/**
 * @template Stored
 * @typedef {object} ListKind
 * @property {string} title
 * @property {string} hint
 * @property {string} label Of a row's text.
 * @property {{ label: string, settings: Settings }} [number] Beside that.
 * @property {(text: string, number?: number) => Stored} write
 */
/**
 * @template Stored
 * @typedef {{ text: string, number?: number, stored?: Stored }} Item
 */
/** @typedef {{ api: Api, offers: Map<string, Hit> }} Known */

const EITHER = "Product or condition";
const STRENGTH = { min: 1.01, max: 1000, step: "any" };

/** @type {ListKind<StoredWeight>["write"]} */
function writeWeight(text, by) {
  if (by === undefined) return text;
  return isOfferName(text) ? { offers: text, by } : { filter: text, by };
}

/** @type {ListKind<StoredPin>} */
const PINS = {
  title: "Pin",
  hint: "Puts products at the top, or at a position.",
  label: "Product",
  number: { label: "Position", settings: { min: 1, max: DEEPEST_PIN, placeholder: "Top" } },
  write: (offer, position) => (position === undefined ? offer : { offer, position }),
};
/** @type {ListKind<string>} */
const HIDES = {
  title: "Hide",
  hint: "Leaves products out of the results.",
  label: EITHER,
  write: (text) => text,
};
/** @type {ListKind<StoredWeight>} */
const BOOSTS = {
  title: "Boost",
  hint: "Multiplies their score, which moves them up.",
  label: EITHER,
  number: { label: "Times", settings: { ...STRENGTH, placeholder: "2" } },
  write: writeWeight,
};
/** @type {ListKind<StoredWeight>} */
const BURIALS = {
  title: "Bury",
  hint: "Divides their score, which moves them down.",
  label: EITHER,
  number: { label: "Times", settings: { ...STRENGTH, placeholder: "100" } },
  write: writeWeight,
};

/**
 * It proposes offers by their titles, and says below itself which one it names.
 * @param {Known} known
 * @param {string} label
 * @param {string} value
 */
function targetField({ api, offers }, label, value) {
  /** @param {string} q */
  async function propose(q) {
    if (isOfferName(q) || /[=<>]/.test(q)) return [];
    /** @type {Results} */
    const { hits } = await api.get("search", { q, prefix: true, rules: false, limit: 8 });
    return hits.map((hit) => ({ value: nameOf(hit), label: titleOf(hit) }));
  }

  const placeholder =
    label === EITHER ? 'Type a title, or brand = "Acme"' : "Type a title, and choose";
  const { input, list } = proposingInput(propose, { value, placeholder, spellcheck: "false" });
  const caption = element("span");

  /** @param {Map<string, Hit>} found */
  function describe(found) {
    const offer = found.get(input.value.trim());
    const otherwise = isOfferName(input.value) ? "The catalog does not have it now." : "";
    caption.textContent = offer ? titleOf(offer) : otherwise;
  }

  input.addEventListener("change", () =>
    lookUp(api, [input.value.trim()]).then(describe, () => caption.replaceChildren()),
  );
  describe(offers);
  return { input, shown: field(label, input, [caption, list]) };
}

/**
 * Rows that can be added and removed. One that is not touched stays as it was stored.
 * @template Stored
 * @param {Known} known
 * @param {ListKind<Stored>} kind
 * @param {Item<Stored>[]} items
 */
function listFields(known, kind, items) {
  /** @type {Set<() => Stored[]>} */
  const readers = new Set();
  const rows = element("div", { class: "rule-rows" });
  const add = button("Add", () => addRow({ text: "" }).focus(), {
    look: "small",
    symbol: "plus",
    subject: `to ${kind.title}`,
  });

  /** @param {Item<Stored>} item */
  function addRow(item) {
    const target = targetField(known, kind.label, item.text);
    const figure = textInput({ type: "number", value: item.number, ...kind.number?.settings });
    const row = element(
      "div",
      { class: "rule-row" },
      target.shown,
      kind.number && field(kind.number.label, figure),
      button("Remove", remove, { look: "quiet", symbol: "close", hidesLabel: true }),
    );

    function read() {
      const text = target.input.value.trim();
      const number = figure.value === "" ? undefined : figure.valueAsNumber;
      if (text === "") return [];
      return [
        item.stored !== undefined && text === item.text && number === item.number
          ? item.stored
          : kind.write(text, number),
      ];
    }

    function remove() {
      readers.delete(read);
      row.remove();
      add.focus();
    }

    readers.add(read);
    rows.append(row);
    return target.input;
  }

  function readAll() {
    const all = [...readers].flatMap((read) => read());
    return all.length > 0 ? all : undefined;
  }

  items.forEach(addRow);
  return {
    shown: fieldGroup(
      kind.title,
      element("p", { class: "soft small" }, kind.hint),
      rows,
      element("div", {}, add),
    ),
    read: readAll,
  };
}

/** @param {Rule} rule */
function wordFields(rule) {
  const choices = [
    { value: "", label: "Keep them as typed" },
    { value: "rewrite", label: "Search for something else" },
    { value: "replace_words", label: "Replace the words that matched" },
    { value: "remove_words", label: "Leave out the words that matched" },
  ];
  const chosen = [
    typeof rule.rewrite === "string" && "rewrite",
    typeof rule.replace_words === "string" && "replace_words",
    rule.remove_words && "remove_words",
  ].find(Boolean);
  const how = select(choices, { value: chosen || "", onchange });
  const words = textInput({ value: rule.rewrite ?? rule.replace_words });

  function onchange() {
    words.disabled = !["rewrite", "replace_words"].includes(how.value);
  }

  onchange();
  const wordsIf = (/** @type {string} */ choice) =>
    how.value === choice ? words.value.trim() : undefined;
  return {
    shown: fieldRow(field("The shopper’s words", how), field("New words", words)),
    read: () => ({
      rewrite: wordsIf("rewrite"),
      replace_words: wordsIf("replace_words"),
      remove_words: how.value === "remove_words" || undefined,
    }),
  };
}

/**
 * @param {Visit} visit
 * @param {Rule} rule
 * @param {Map<string, Hit>} offers
 */
export function actionFields({ api }, rule, offers) {
  const known = { api, offers };
  const weights = (/** @type {Rule["boost"]} */ stored) =>
    weightsOf(stored).map((each) => ({ ...each, number: each.by }));
  const pinned = listed(rule.pin).map((pin) =>
    typeof pin === "string" ? { text: pin } : { text: pin.offer, number: pin.position },
  );
  const pin = listFields(known, PINS, pinned);
  const hide = listFields(
    known,
    HIDES,
    listed(rule.hide).map((text) => ({ text })),
  );
  const boost = listFields(known, BOOSTS, weights(rule.boost));
  const bury = listFields(known, BURIALS, weights(rule.bury));
  const words = wordFields(rule);
  const filter = textInput({ name: "filter", value: rule.filter, spellcheck: "false" });
  const redirect = textInput({ name: "redirect", value: rule.redirect, spellcheck: "false" });

  const shown = [
    element("div", { class: "columns rule-lists" }, pin.shown, hide.shown, boost.shown, bury.shown),
    words.shown,
    fieldRow(
      field("Show only", filter, "A condition, such as price <= 50."),
      field(
        "Send the shopper to",
        redirect,
        "A path in your shop, such as /help/returns, or a full https:// address.",
      ),
    ),
  ];
  const read = () => ({
    ...words.read(),
    filter: filter.value.trim() || undefined,
    pin: pin.read(),
    hide: hide.read(),
    boost: boost.read(),
    bury: bury.read(),
    redirect: redirect.value.trim() || undefined,
  });
  return { shown, read };
}
