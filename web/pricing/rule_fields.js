/** The form of a rule. */

import {
  checkbox,
  field,
  fieldGroup,
  fieldRow,
  select,
  textArea,
  textInput,
} from "../console/forms.js";
import { element } from "../shared/dom.js";
import { listOf, textOf, typed } from "./exact.js";
import { matchFields } from "./match_fields.js";
import { picker } from "./picker.js";
import { channelNames } from "./suggestions.js";
import { splitTime } from "./times.js";
import { RULE_TYPES } from "./wording.js";

/** @import { Api } from "../shared/api.js" */
/** @import { Pricing, Rule, RuleType } from "./section.js" */

const MOST_PRIORITY = 1_000_000_000;
const AMOUNT_OFF = "amount-off";

/** @type {Record<RuleType, string>} */
const MEANINGS = {
  discount: "Discounts never add up: an offer gets the best one.",
  price: "Replaces the feed's price. No markup, tax or ending is added.",
  markup: "Raises the feed's price before tax. A negative one lowers it.",
  tax: "Added on channels whose prices include tax.",
  deny: "These offers are hidden from the channels.",
  allow:
    "A channel with such rules sells only what one of them allows, even after they have ended.",
};

/** @param {Rule} rule */
function effectFields(rule) {
  const [, ...others] = Object.entries(RULE_TYPES).map(([value, label]) => ({ value, label }));
  const kinds = [
    { value: "discount", label: "Discount in percent" },
    { value: AMOUNT_OFF, label: "Discount of an amount" },
    ...others,
  ];
  const kind = select(kinds, {
    name: "type",
    value: rule.type === "discount" && textOf(rule.amount) ? AMOUNT_OFF : rule.type,
    oninput: update,
  });
  const percent = textInput({ name: "percent", required: true, value: textOf(rule.percent) });
  const amount = textInput({
    name: "amount",
    required: true,
    inputmode: "decimal",
    value: textOf(rule.amount),
  });
  const discountable = checkbox({ checked: rule.discountable === true });
  const meaning = element("span");
  /** @type {[HTMLInputElement, HTMLElement, string[]][]} */
  const optional = [
    [percent, field("Percentage", percent, "Such as 15 or 12.5."), ["discount", "markup", "tax"]],
    [
      amount,
      field("Amount", amount, "In the channels' currency, such as 19.99."),
      [AMOUNT_OFF, "price"],
    ],
    [discountable, field("Discounts still apply to this price", discountable), ["price"]],
  ];
  const readType = () =>
    /** @type {RuleType} */ (kind.value === AMOUNT_OFF ? "discount" : kind.value);

  function update() {
    meaning.textContent = MEANINGS[readType()];
    for (const [control, shown, wanted] of optional) {
      shown.hidden = !wanted.includes(kind.value);
      control.disabled = shown.hidden;
    }
  }

  update();
  const [percentField, amountField, discountableField] = optional.map(([, shown]) => shown);
  return {
    content: [fieldRow(field("Kind", kind, meaning), percentField, amountField), discountableField],
    read: () => ({
      type: readType(),
      percent: percent.disabled ? undefined : typed(percent),
      amount: amount.disabled ? undefined : typed(amount),
      // False and absent read differently, so that a stored false goes when the kind changes.
      discountable: discountable.disabled ? undefined : discountable.checked,
    }),
  };
}

/**
 * @param {"Start" | "End"} label
 * @param {string} name
 * @param {string | undefined} time
 */
function timeFields(label, name, time) {
  const parts = splitTime(time);
  const day = element("input", { type: "date", name, max: "9999-12-31", value: parts.day });
  const clock = element("input", {
    type: "time",
    step: parts.clock.length > "00:00".length ? 1 : 60,
    value: parts.clock,
    oninput: update,
  });
  const offsets = [...new Set(["", "Z", parts.offset])].map((value) => ({
    value,
    label: value ? `UTC${value.replace("Z", "")}` : "Each channel's own",
  }));
  const offset = select(offsets, { value: parts.offset });
  const offsetField = field(`${label} time zone`, offset);

  function update() {
    day.required = clock.value !== "";
    offsetField.hidden = clock.value === "";
  }

  update();
  return {
    content: element(
      "div",
      { class: "time-fields" },
      field(`${label} date`, day),
      field(`${label} time`, clock),
      offsetField,
    ),
    read: () =>
      day.value ? day.value + (clock.value && `T${clock.value}${offset.value}`) : undefined,
  };
}

/**
 * @param {Api} api
 * @param {Rule} rule
 * @param {Pricing} pricing
 * @param {boolean} isNew Only then can it be named.
 */
export function ruleFields(api, rule, pricing, isNew) {
  const id = textInput({
    name: "id",
    required: true,
    value: textOf(rule.id),
    placeholder: "Such as summer-sale",
  });
  const effect = effectFields(rule);
  const match = matchFields(api, rule.match);
  const channels = picker({
    label: "Channels",
    name: "channels",
    values: listOf(rule.channels),
    suggest: channelNames(pricing),
    whenEmpty: "All channels",
    hint: "It also applies to the channels that are based on these.",
  });
  const starts = timeFields("Start", "starts", rule.starts);
  const ends = timeFields("End", "ends", rule.ends);
  const priority = element("input", {
    type: "number",
    name: "priority",
    min: -MOST_PRIORITY,
    max: MOST_PRIORITY,
    placeholder: "0",
    value: textOf(rule.priority),
  });
  const note = textArea({ name: "description", rows: 2, value: textOf(rule.description) });
  const timing =
    "Without dates it always applies. Without times, it runs from the start of the first day " +
    "to the end of the last, on each channel's own clock.";

  const content = [
    isNew && field("Name", id, "It cannot be changed later."),
    effect.content,
    channels.content,
    match.content,
    fieldGroup("When", element("p", { class: "soft small" }, timing), starts.content, ends.content),
    fieldGroup(
      "Other settings",
      fieldRow(
        field("Priority", priority, "Among rules of one kind, the highest wins."),
        field("Note", note),
      ),
    ),
  ];

  /** @returns {Rule} */
  const read = () => ({
    id: isNew ? id.value.trim() : rule.id,
    ...effect.read(),
    channels: channels.read().length > 0 ? channels.read() : undefined,
    match: match.read(),
    starts: starts.read(),
    ends: ends.read(),
    priority: priority.value ? priority.valueAsNumber : undefined,
    description: typed(note),
  });
  return { content, read };
}
