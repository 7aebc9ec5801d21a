/** Edits one stored thing. Only what the user changed is written, over whatever else is there. */

import { button, toast } from "../console/actions.js";
import { areSame, withChanges } from "../console/changes.js";
import { element, fill } from "../shared/dom.js";
import { notice } from "../shared/states.js";
import { changedFacts } from "./differences.js";
import { previewedDialog, previewedForm } from "./previewed.js";
import { wasOvertaken } from "./problems.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { Members } from "../console/changes.js" */
/** @import { Preview } from "./previewed.js" */
/** @import { Pricing } from "./section.js" */
/** @import { Facts } from "./wording.js" */

/**
 * @template Value
 * @typedef {{ pricing: Pricing, value: Value | undefined, tag: string }} Stored
 */
/**
 * @template Value
 * @typedef {object} Subject A value of undefined is one that is not there, or is to be deleted.
 * @property {string} noun Such as "rule".
 * @property {string} home The place that lists it.
 * @property {Value} blank What a new one starts as.
 * @property {() => Promise<Stored<Value>>} load
 * @property {(value: Value, pricing: Pricing) => { content: Content, read: () => Value }} fields
 * @property {(value: Value) => Facts} facts
 * @property {(stored: Stored<Value>, value: Value | undefined) => Promise<Content>} effect
 * @property {(stored: Stored<Value>, value: Value | undefined) => Promise<unknown>} store
 * @property {(value: Value, pricing: Pricing) => string} [sentence]
 * @property {boolean} [isDeletable]
 */

/**
 * @template {Members} Value
 * @param {Visit} visit
 * @param {Subject<Value>} subject
 */
function askToDelete(visit, subject) {
  async function preview() {
    const stored = await subject.load();
    if (!stored.value) throw new Error(`somebody else has already deleted this ${subject.noun}`);

    async function commit() {
      await subject.store(stored, undefined);
      toast(`The ${subject.noun} is deleted. History can bring it back.`);
      visit.go(subject.home);
    }

    const sentence = subject.sentence?.(stored.value, stored.pricing);
    return {
      content: [
        sentence && element("p", { class: "soft" }, `The ${subject.noun}: ${sentence}`),
        await subject.effect(stored, undefined),
      ],
      commit,
    };
  }

  previewedDialog({
    title: `Delete this ${subject.noun}?`,
    label: `Delete ${subject.noun}`,
    isDangerous: true,
    preview,
  });
}

/**
 * @template Value
 * @param {Subject<Value>} subject
 * @param {Value | undefined} before
 * @param {Value | undefined} after
 */
function conflictNotice({ noun, facts }, before, after) {
  const told = after
    ? [
        changedFacts(facts(before ?? after), facts(after)),
        "The form now has their changes, with yours on top. Check it before you save.",
      ]
    : "Your entries are still in the form, and saving adds it again.";
  const what = `Somebody else ${after ? "changed" : "deleted"} the ${noun} while you were editing. `;
  const made = notice("warning", element("strong", {}, what), told);
  made.setAttribute("role", "alert");
  return made;
}

/**
 * @template {Members} Value
 * @param {Visit} visit
 * @param {Subject<Value>} subject
 * @param {Stored<Value>} stored
 */
export function editor(visit, subject, stored) {
  const place = element("div", { class: "stack editor-fields", oninput: summarise });
  const summary = element("p", { class: "rule-sentence", hidden: !subject.sentence });
  let fields = subject.fields(stored.value ?? subject.blank, stored.pricing);
  let untouched = fields.read();
  /** @type {Content} */
  let news = null;

  const isUnsaved = () => !areSame(untouched, fields.read());
  const draft = () =>
    stored.value ? withChanges(stored.value, untouched, fields.read()) : fields.read();

  function summarise() {
    summary.textContent = subject.sentence?.(draft(), stored.pricing) ?? "";
  }

  /** Takes in what others did meanwhile, so that it is neither previewed as undone, nor undone. */
  async function catchUp() {
    const fresh = await subject.load();
    const before = stored.value;
    const mine = draft();
    stored = fresh;
    if (areSame(before, fresh.value)) return;

    news = conflictNotice(subject, before, fresh.value);
    untouched = subject.fields(fresh.value ?? subject.blank, fresh.pricing).read();
    fields = subject.fields(
      fresh.value ? withChanges(fresh.value, before ?? {}, mine) : mine,
      fresh.pricing,
    );
    fill(place, fields.content);
    summarise();
  }

  /** @returns {Promise<Preview>} */
  async function preview() {
    await catchUp();
    const [base, value] = [stored, draft()];
    const content = areSame(base.value, value) ? null : await subject.effect(base, value);
    const told = news;
    news = null;
    if (content === null)
      return {
        content: [told, notice("info", "Nothing has changed, so there is nothing to save.")],
      };
    return { content: [told, content], commit: () => save(base, value) };
  }

  /**
   * @param {Stored<Value>} base
   * @param {Value} value
   */
  async function save(base, value) {
    try {
      await subject.store(base, value);
    } catch (error) {
      if (!wasOvertaken(error)) throw error;
      news = notice(
        "warning",
        "Somebody else changed other pricing meanwhile, so nothing is saved yet. This is the effect now.",
      );
      return shown.refresh();
    }
    toast("Saved. Prices follow at once.");
    visit.go(subject.home);
  }

  const buttons = [
    element("a", { class: "button", href: visit.link(subject.home) }, "Cancel"),
    subject.isDeletable &&
      stored.value &&
      button("Delete", () => askToDelete(visit, subject), {
        look: "danger editor-delete",
        symbol: "trash",
      }),
  ];
  const shown = previewedForm({ preview, label: `Save ${subject.noun}`, summary, buttons }, place);
  fill(place, fields.content);
  summarise();
  visit.guard(isUnsaved);
  return shown.content;
}
