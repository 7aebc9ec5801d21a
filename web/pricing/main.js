/** The Pricing section: its tabs, and the pages behind them. */

import { page } from "../console/layout.js";
import { empty } from "../shared/states.js";
import { calendar } from "./calendar.js";
import { channelList } from "./channel_list.js";
import { channelPage } from "./channel_page.js";
import { feedTaxPage } from "./feed_tax_page.js";
import { fixedPriceList, uploadPage } from "./fixed_prices.js";
import { historyList, versionPage } from "./history.js";
import { rateList } from "./rate_list.js";
import { ratesPage } from "./rates_page.js";
import { ruleList } from "./rule_list.js";
import { rulePage } from "./rule_page.js";
import { why } from "./why.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Content } from "../shared/dom.js" */

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {string} label
 * @property {(visit: Visit) => Content} content
 * @property {(visit: Visit, name: string) => Content} [detail] The page at pricing/TAB/NAME.
 */

/** @type {Tab[]} */
const TABS = [
  { name: "rules", label: "Rules", content: ruleList, detail: rulePage },
  { name: "calendar", label: "Calendar", content: calendar },
  { name: "channels", label: "Channels", content: channelList, detail: channelPage },
  { name: "rates", label: "Rates", content: rateList, detail: ratesPage },
  { name: "fixed-prices", label: "Fixed prices", content: fixedPriceList, detail: uploadPage },
  { name: "history", label: "History", content: historyList, detail: versionPage },
  { name: "why", label: "Why this price?", content: why },
];

/** Beside the tabs, since any name below one could be a rule's or a channel's. */
const FORMS = new Map([
  ["new-rule", rulePage],
  ["new-channel", channelPage],
  ["feed-tax", feedTaxPage],
]);

/** @param {Visit} visit */
export function show(visit) {
  const [name = "rules", detail] = visit.path;
  const current = TABS.find((tab) => tab.name === name);
  const own = detail === undefined ? FORMS.get(name)?.(visit) : current?.detail?.(visit, detail);
  const tabs = TABS.map((tab) => ({
    label: tab.label,
    href: visit.link(`pricing/${tab.name}`),
    isCurrent: tab === current,
  }));
  return (
    own ??
    page(
      { title: "Pricing", lead: "What each channel charges, when, and why.", tabs },
      current?.content(visit) ?? empty({ title: "There is no such page" }),
    )
  );
}
