/** Lists what is pinned and hidden for the search, to reorder and to undo. */

import { ask, button, toast } from "../console/actions.js";
import { isOfferName, nameOf, titleOf } from "../console/catalog.js";
import { textInput } from "../console/forms.js";
import { card } from "../console/layout.js";
import { element } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { messageOf } from "../shared/states.js";
import { ruleLink, triggerWords } from "./rule_words.js";

/** @import { Content } from "../shared/dom.js" */
/** @import { Hidden, Pinned } from "./curator.js" */
/** @import { Trial } from "./playground.js" */
/** @import { Rule } from "./rule_shape.js" */
/** @typedef {Parameters<typeof button>[2]} Looks */

export const DEEPEST_PIN = 1000;

/**
 * A button and the one that undoes it share a mark, so that the focus passes between them.
 * @template {HTMLElement} Control
 * @param {Control} control
 * @param {string} mark
 */
export function marked(control, mark) {
  control.dataset.focus = mark;
  return control;
}

/**
 * It asks first if the rule is for other searches too.
 * @param {Trial} trial
 * @param {Rule} rule
 * @param {string} label
 * @param {() => Promise<void>} submit
 * @param {Looks} looks
 */
function undoButton({ curation }, rule, label, submit, looks) {
  const warning =
    `${triggerWords(rule)}, this rule applies. ` +
    "The change holds for all of those searches, and a rule with nothing left to do is deleted.";
  const askFirst = () =>
    ask(
      { title: `Change the rule “${rule.id}”?`, label, submit, isDangerous: true },
      element("p", {}, warning),
    );
  return button(label, rule === curation.own ? submit : askFirst, looks);
}

/**
 * @param {Trial} trial
 * @param {Pinned} pin
 * @param {Looks} looks
 */
export function unpinButton(trial, pin, looks) {
  const subject = pin.offer ? titleOf(pin.offer) : pin.name;
  return marked(
    undoButton(trial, pin.rule, "Unpin", () => trial.curator.unpin(pin), { ...looks, subject }),
    `pin ${pin.name}`,
  );
}

/**
 * @param {Trial} trial
 * @param {Rule} rule
 * @param {string} title
 * @param {Content} note
 */
function caption({ visit, curation }, rule, title, note) {
  return element(
    "div",
    { class: "curated-name" },
    element("p", {}, title),
    note && element("p", { class: "soft small" }, note),
    rule !== curation.own &&
      element("p", { class: "soft small" }, "By the rule ", ruleLink(visit, rule.id)),
  );
}

/**
 * @param {Trial} trial
 * @param {Pinned} pin
 */
function whyNotShown({ asked, results }, pin) {
  if (!pin.offer) return "The catalog does not have it";
  if (pin.offer.availability === "out_of_stock") return "Not shown while it is out of stock";
  const isInView = pin.position <= results.hits.length || results.hits.length === results.total;
  const isShown = results.hits.some((hit) => nameOf(hit) === pin.name);
  return !asked.sort && isInView && !isShown && "Not shown with this filter and channel";
}

/**
 * @param {Trial} trial
 * @param {Pinned} pin
 */
function pinItem(trial, pin) {
  const subject = pin.offer ? titleOf(pin.offer) : pin.name;
  const isOwn = pin.rule === trial.curation.own;
  const position = textInput({
    type: "number",
    min: 1,
    max: DEEPEST_PIN,
    required: true,
    value: pin.position,
    disabled: !isOwn,
    "aria-label": `Position of ${subject}`,
    onchange,
  });

  /** @param {number} wanted */
  async function move(wanted) {
    if (wanted >= 1 && wanted <= DEEPEST_PIN) await trial.curator.move(pin, wanted);
  }

  function onchange() {
    if (position.reportValidity())
      move(position.valueAsNumber).catch((error) => toast(messageOf(error), "bad"));
  }

  const looks = { look: "quiet small", hidesLabel: true, subject };
  const up = button("Move up", () => move(pin.position - 1), { ...looks, symbol: "up" });
  const down = button("Move down", () => move(pin.position + 1), { ...looks, symbol: "down" });
  up.setAttribute("aria-disabled", String(pin.position === 1));
  return element(
    "li",
    {},
    marked(position, `position ${pin.name}`),
    caption(trial, pin.rule, subject, whyNotShown(trial, pin)),
    element(
      "div",
      { class: "curated-buttons" },
      isOwn && [marked(up, `up ${pin.name}`), marked(down, `down ${pin.name}`)],
      unpinButton(trial, pin, { ...looks, symbol: "close" }),
    ),
  );
}

/**
 * @param {Trial} trial
 * @param {Hidden} hidden
 */
function hiddenItem(trial, hidden) {
  const [name = ""] = hidden.names;
  const described = isOfferName(name) ? name : `Whatever has ${name}`;
  const subject = hidden.offer ? titleOf(hidden.offer) : described;
  const undo = undoButton(trial, hidden.rule, "Show again", () => trial.curator.showAgain(hidden), {
    look: "small",
    subject,
  });
  return element(
    "li",
    {},
    caption(
      trial,
      hidden.rule,
      subject,
      hidden.names.length > 1 && counted(hidden.names.length, "offer"),
    ),
    marked(undo, `hide ${name}`),
  );
}

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 */
function group(title, items) {
  return (
    items.length > 0 &&
    element(
      "div",
      {},
      element("h3", {}, title),
      element("ul", { class: "curated", "aria-label": title }, items),
    )
  );
}

/** @param {Trial} trial */
export function curationCard(trial) {
  const { words, pins, hidden } = trial.curation;
  if (trial.asked.rules === "false") return null;
  const reach = trial.visit.catalog.kind === "offers" ? ", on every channel" : "";
  const searches = words
    ? `the search “${words}”`
    : "searches without words, such as category pages";
  return card(
    {
      title: "Pinned and hidden",
      lead: `For ${searches}. Changes are live at once${reach}.`,
    },
    pins.length + hidden.length === 0 &&
      element("p", {}, "Nothing yet. Use Pin or Hide on a result."),
    group(
      "Pinned",
      pins.map((pin) => pinItem(trial, pin)),
    ),
    pins.length > 0 &&
      trial.asked.sort &&
      element(
        "p",
        { class: "soft small" },
        "Pins take their places only when the best match comes first.",
      ),
    group(
      "Hidden",
      hidden.map((each) => hiddenItem(trial, each)),
    ),
  );
}
