/** All rules in plain words, with ways to find one among many. */

import { field, fieldRow, select, textInput } from "../console/forms.js";
import { badge, card } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { count, counted } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { empty } from "../shared/states.js";
import { textOf } from "./exact.js";
import { loaded } from "./loaded.js";
import { appliesTo, loadPricing, zonesOf } from "./section.js";
import { phaseOf } from "./times.js";
import {
  PHASES,
  RULE_TYPES,
  channelsOf,
  effectOf,
  periodOf,
  phaseBadge,
  ruleFacts,
} from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Query } from "../shared/api.js" */
/** @import { Content } from "../shared/dom.js" */
/** @import { Channel, Pricing, Rule } from "./section.js" */

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 * @param {object} parts
 * @param {Rule[]} parts.rules
 * @param {Content} parts.whenEmpty
 * @param {Channel} [parts.channel] On whose clock the times are.
 * @param {Query} [parts.query] For the links.
 */
export function ruleTable(visit, pricing, { rules, whenEmpty, channel, query }) {
  /** @param {Rule} rule */
  const name = ({ id, description }) => [
    element("a", { href: visit.link(route`pricing/rules/${textOf(id)}`, query) }, textOf(id)),
    description && element("p", { class: "soft small" }, textOf(description)),
  ];
  /** @param {Rule} rule */
  const effect = (rule) => [
    effectOf(rule, pricing),
    " ",
    !["", "0"].includes(textOf(rule.priority)) && badge(`Priority ${textOf(rule.priority)}`),
  ];
  /** @param {Rule} rule */
  const timing = (rule) => [
    phaseBadge(phaseOf(rule, channel ? [channel.zone] : zonesOf(rule, pricing))),
    element("p", { class: "soft small" }, periodOf(rule, channel?.zone)),
  ];
  const columns = [
    { title: "Rule", cell: name },
    { title: "What it does", cell: effect },
    { title: "Channels", cell: channelsOf },
    { title: "When", cell: timing },
  ];
  return element(
    "div",
    { class: "rule-table" },
    table({ label: "Rules", rows: rules, whenEmpty, columns }),
  );
}

/**
 * A choice of one channel, or of all.
 * @param {Pricing} pricing
 * @param {string | null} wanted
 */
export function channelFilter({ channels }, wanted) {
  return select([{ value: "", label: "All" }, ...channels.keys()], {
    value: channels.has(wanted ?? "") ? wanted : "",
  });
}

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 */
function findableRules(visit, pricing) {
  const { query } = visit;
  const kinds = Object.entries(RULE_TYPES).map(([value, label]) => ({ value, label }));
  const phases = Object.entries(PHASES).map(([value, [label]]) => ({ value, label }));
  const words = textInput({
    type: "search",
    placeholder: "Name, brand, category…",
    value: query.get("q"),
  });
  const kind = select([{ value: "", label: "All" }, ...kinds], {
    value: query.get("kind") ?? "",
  });
  const phase = select([{ value: "", label: "All" }, ...phases], {
    value: query.get("when") ?? "",
  });
  const channel = channelFilter(pricing, query.get("channel"));
  const tally = element("p", { class: "soft small", role: "status" });
  const results = element("div");
  const texts = pricing.rules.map((rule) =>
    [textOf(rule.id), effectOf(rule, pricing), ...ruleFacts(rule).map(([, value]) => value)]
      .join(" ")
      .toLowerCase(),
  );

  function draw() {
    const wanted = words.value.toLowerCase().split(/\s+/);
    const chosen = pricing.channels.get(channel.value);
    const rules = pricing.rules.filter(
      (rule, index) =>
        wanted.every((word) => texts[index].includes(word)) &&
        (!kind.value || rule.type === kind.value) &&
        (!chosen || appliesTo(rule, chosen)) &&
        (!phase.value ||
          phaseOf(rule, chosen ? [chosen.zone] : zonesOf(rule, pricing)) === phase.value),
    );
    const whenEmpty = empty({
      title: "No rule matches",
      text: "Try fewer words or filters.",
      symbol: "search",
    });
    tally.textContent = `${rules.length < texts.length ? `${count(rules.length)} of ` : ""}${counted(texts.length, "rule")}`;
    fill(results, ruleTable(visit, pricing, { rules, whenEmpty, channel: chosen }));
  }

  const filters = fieldRow(
    field("Find a rule", words),
    field("Kind", kind),
    field("Channel", channel),
    field("When", phase),
  );
  filters.classList.add("rule-filters");
  filters.addEventListener("input", () => {
    visit.remember({ q: words.value, kind: kind.value, channel: channel.value, when: phase.value });
    draw();
  });
  draw();
  return [filters, results, tally];
}

/** @param {Visit} visit */
export function ruleList(visit) {
  const actions = element(
    "a",
    { class: "button primary", href: visit.link("pricing/new-rule") },
    icon("plus"),
    "New rule",
  );
  const none = empty({
    title: "No rules yet",
    text: "Offers are sold at their feed's price. Add a discount, a markup or a tax.",
    symbol: "pricing",
  });
  return loaded(
    visit,
    () => loadPricing(visit.api),
    (pricing) =>
      card(
        {
          title: "Rules",
          lead: "Discounts, markups, taxes, and what each channel sells.",
          actions,
        },
        pricing.rules.length > 0 ? findableRules(visit, pricing) : none,
      ),
  );
}
