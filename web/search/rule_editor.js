/** The page on which a search rule is made or changed. */

import { toast } from "../console/actions.js";
import { areSame, withChanges } from "../console/changes.js";
import { readTagged, whileStill } from "../console/editing.js";
import { field, fieldRow, form, textInput } from "../console/forms.js";
import { card, page } from "../console/layout.js";
import { ApiError, hasStatus } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { deferred, empty, notice } from "../shared/states.js";
import { actionFields } from "./rule_actions.js";
import { doesSomething, rulePath } from "./rule_shape.js";
import { triggerFields } from "./rule_triggers.js";
import { actionWords, triggerWords } from "./rule_words.js";
import { offersOf, sentences } from "./rules.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Hit } from "../console/catalog.js" */
/** @import { Tagged } from "../console/editing.js" */
/** @import { Rule } from "./rule_shape.js" */

const MEMBER_LABELS = new Map([
  ["id", "Name"],
  ["query", "Searches"],
  ["ends", "Last day"],
  ["filter", "Show only"],
  ["remove_words", "The words"],
  ["replace_words", "The words"],
]);

/**
 * The server names the rule and its member, where the form has a field.
 * @param {unknown} error
 */
function inFormsWords(error) {
  const parts =
    error instanceof ApiError &&
    /^(?:search\.rules, rule .*?: )?([a-z_]+): (.*)/s.exec(error.message);
  if (!parts) return error;
  const [, member = "", cause] = parts;
  return new ApiError(400, `${MEMBER_LABELS.get(member) ?? member}: ${cause}`, member);
}

/**
 * @param {Visit} visit
 * @param {Tagged<Rule> | null} stored
 * @param {Map<string, Hit>} offers
 */
function ruleForm(visit, stored, offers) {
  const first = stored?.value ?? { id: "" };
  const isNew = stored === null;
  const name = textInput({
    name: "id",
    value: first.id,
    required: true,
    pattern: ".*[^\\s.].*",
    disabled: !isNew,
  });
  const description = textInput({ value: first.description });
  const triggers = triggerFields(visit, first);
  const actions = actionFields(visit, first, offers);
  const theirs = element("div", { hidden: true });
  /** @returns {Rule} */
  const read = () => ({
    id: isNew ? name.value.trim() : first.id,
    description: description.value.trim() || undefined,
    ...triggers.read(),
    ...actions.read(),
  });
  const opened = read();

  /** @param {string} id */
  async function explainConflict(id) {
    if (isNew) return new ApiError(409, "Another rule has that name; choose a different one", "id");
    stored = await readTagged(visit.api, rulePath(id));
    theirs.hidden = !stored;
    if (!stored)
      return new Error(
        "Somebody else has deleted this rule meanwhile. Save again to bring it back.",
      );
    const now = sentences(
      triggerWords(stored.value),
      actionWords(stored.value, await offersOf(visit.api, [stored.value])),
    );
    fill(theirs, notice("info", element("strong", {}, "Their version"), now));
    return new Error(
      "Somebody else has changed this rule meanwhile, so nothing was saved. Save again to add your changes to theirs.",
    );
  }

  async function submit() {
    const body = withChanges(stored?.value ?? first, opened, read());
    if (!doesSomething(body))
      throw new Error("The rule does nothing yet; fill in something under “Then”");
    try {
      await visit.api.call("PUT", rulePath(body.id), { body, headers: whileStill(stored) });
    } catch (error) {
      throw hasStatus(error, 412) ? await explainConflict(body.id) : inFormsWords(error);
    }
    toast(`The rule “${body.id}” is saved.`);
    visit.go("search/rules");
  }

  visit.guard(() => !areSame(opened, read()));
  return form(
    {
      submit,
      label: "Save rule",
      buttons: element("a", { class: "button", href: visit.link("search/rules") }, "Cancel"),
    },
    card(
      null,
      fieldRow(
        field("Name", name, isNew && "Such as summer-tv. It cannot be changed later."),
        field("Note", description, "For your colleagues: what it is for."),
      ),
    ),
    card(
      {
        title: "When",
        lead: "All that you fill in has to hold. With nothing here, the rule applies to every search.",
      },
      triggers.shown,
    ),
    card({ title: "Then", lead: "Fill in one or more." }, actions.shown),
    theirs,
  );
}

/**
 * @param {Visit} visit
 * @param {string | null} id Null for a new rule.
 */
export function ruleEditor(visit, id) {
  const back = { label: "Rules", href: visit.link("search/rules") };
  if (id === null)
    return page({ title: "New search rule", back }, ruleForm(visit, null, new Map()));

  const load = async () => {
    const stored = await readTagged(visit.api, rulePath(id));
    return stored && { stored, offers: await offersOf(visit.api, [stored.value]) };
  };
  const missing = card(
    null,
    empty({ title: "There is no such rule", text: "It may have been deleted." }),
  );
  return page(
    { title: id, back },
    deferred(load, (found) => (found ? ruleForm(visit, found.stored, found.offers) : missing)),
  );
}
