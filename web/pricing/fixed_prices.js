/** Prices for single offers, which come and go as spreadsheets. */

import { ask, button, download, toast } from "../console/actions.js";
import { checkbox, field, fieldGroup, fieldRow, select, textInput } from "../console/forms.js";
import { card, page, stats } from "../console/layout.js";
import { table } from "../console/table.js";
import { element } from "../shared/dom.js";
import { count, counted, sentence } from "../shared/format.js";
import { icon } from "../shared/icons.js";
import { empty, notice } from "../shared/states.js";
import { loaded } from "./loaded.js";
import { previewedForm } from "./previewed.js";
import { loadPricing } from "./section.js";
import { offerNames, valuesOf } from "./suggestions.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Pricing } from "./section.js" */

/** @typedef {{ total: number, channels: { channel: string, currency: string, prices: number }[] }} Counts */
/** @typedef {{ added: number, changed: number, unchanged: number, deleted: number, messages: string[] }} LoadReport */

const PATH = "pricing/fixed-prices";
const LARGEST_MIB = 64;
const NOT_KEPT =
  "History cannot bring fixed prices back, so download them first if you may want them again.";
const LOCALES = [
  { value: "", label: "Work it out" },
  { value: "en-US", label: "1,234.56 and 12/31/2027" },
  { value: "en-GB", label: "1,234.56 and 31/12/2027" },
  { value: "de-DE", label: "1.234,56 and 31.12.2027" },
];

/**
 * @param {Api} api
 * @param {string} label
 * @param {string} [channel]
 */
function downloadButton(api, label, channel) {
  const save = () =>
    download(api, `${PATH}/export`, `fixed-prices-${channel ?? "all"}.csv`, { query: { channel } });
  return button(label, save, { symbol: "download", look: channel && "small", subject: channel });
}

/**
 * @param {Api} api
 * @param {number} prices
 * @param {() => Promise<void>} reload
 * @param {string} [channel]
 */
function askToClear(api, prices, reload, channel) {
  async function submit() {
    /** @type {LoadReport} */
    const { deleted } = await api.call("DELETE", PATH, {
      query: channel ? { channel } : { all: true },
    });
    toast(`${counted(deleted, "fixed price")} cleared.`);
    await reload();
  }

  ask(
    {
      title: `Clear ${counted(prices, "fixed price")} of ${channel ?? "all channels"}?`,
      label: "Clear prices",
      isDangerous: true,
      submit,
    },
    element("p", {}, `Their offers go back to the prices that the rules give. ${NOT_KEPT}`),
    element("div", {}, downloadButton(api, "Download first", channel)),
  );
}

/** @param {Visit} visit */
export function fixedPriceList(visit) {
  const { api } = visit;
  /** @type {() => Promise<Counts>} */
  const load = () => api.get(PATH);
  return loaded(visit, load, ({ total, channels }, reload) => {
    const actions = [
      channels.length > 1 && [
        downloadButton(api, "Download all"),
        button("Clear all", () => askToClear(api, total, reload), { look: "danger" }),
      ],
      element(
        "a",
        { class: "button primary", href: visit.link(`${PATH}/upload`) },
        icon("upload"),
        "Upload prices",
      ),
    ];
    /** @param {Counts["channels"][number]} row */
    const buttons = ({ channel, prices }) => [
      downloadButton(api, "Download", channel),
      button("Clear", () => askToClear(api, prices, reload, channel), {
        look: "small danger",
        subject: channel,
      }),
    ];
    return card(
      {
        title: "Fixed prices",
        lead: "Prices for single offers, such as a customer's contract prices.",
        actions,
      },
      table({
        label: "Fixed prices",
        rows: channels,
        whenEmpty: empty({
          title: "No fixed prices",
          text: "Upload a spreadsheet with an id and a price in each row.",
          symbol: "upload",
        }),
        columns: [
          { title: "Channel", cell: ({ channel }) => channel },
          { title: "Currency", cell: ({ currency }) => currency },
          { title: "Prices", kind: "number", cell: ({ prices }) => count(prices) },
          { title: "Actions", kind: "actions", cell: buttons },
        ],
      }),
    );
  });
}

/** @param {LoadReport} report */
function loadSummary({ added, changed, deleted, unchanged, messages }) {
  const figures = Object.entries({
    New: added,
    Changed: changed,
    Deleted: deleted,
    Unchanged: unchanged,
  });
  return [
    stats(figures.map(([label, value]) => ({ label, value: count(value) }))),
    messages.map((message) => notice("warning", sentence(message.replace(/^upload: /, "")))),
    changed + deleted > 0 && notice("info", NOT_KEPT),
  ];
}

/**
 * @param {Visit} visit
 * @param {Pricing} pricing
 */
function uploadForm(visit, { channels }) {
  const file = element("input", { type: "file", required: true, accept: ".csv,.tsv,.txt,.gz" });
  const channel = select([{ value: "", label: "The file names it" }, ...channels.keys()], {
    name: "channel",
  });
  const source = textInput({ name: "source", placeholder: "The file names it" });
  const replace = checkbox();
  const locale = select(LOCALES, { name: "locale" });
  const encoding = select(
    [
      { value: "", label: "UTF-8" },
      "windows-1250",
      "windows-1251",
      "windows-1252",
      "Shift_JIS",
      "GB18030",
    ],
    { name: "encoding" },
  );
  const sourceNames = async () =>
    (await valuesOf(visit.api, "source")("")).map(({ value }) => value);

  async function preview() {
    const [chosen] = file.files ?? [];
    if (chosen.size > LARGEST_MIB * 2 ** 20)
      throw new Error(`the file is over ${LARGEST_MIB} MiB; split it, or pack it with gzip`);
    // A copy, so that what is loaded is what was checked.
    const body = new Blob([await chosen.arrayBuffer()]);
    const query = {
      channel: channel.value,
      source: source.value.trim(),
      replace: replace.checked,
      locale: locale.value,
      encoding: encoding.value,
    };
    /** @type {LoadReport} */
    const report = await visit.api.call("POST", PATH, { body, query: { ...query, dry_run: true } });

    async function commit() {
      await visit.api.call("POST", PATH, { body, query });
      toast("Loaded. Prices follow at once.");
      visit.go(PATH);
    }

    return { content: loadSummary(report), commit };
  }

  const buttons = element("a", { class: "button", href: visit.link(PATH) }, "Cancel");
  return previewedForm(
    { preview, label: "Load prices", buttons },
    field(
      "CSV file",
      file,
      "It needs the columns id and price, and may have channel, source, starts, ends and discountable. An empty price deletes one.",
    ),
    fieldRow(
      field("Channel", channel, "For rows that name none."),
      field("Source", source, "Not needed if there is only one."),
    ),
    offerNames(source, sourceNames),
    field("Replace", replace, "The channels in the file keep no other fixed prices."),
    fieldGroup(
      "How the file is written",
      fieldRow(field("Numbers and dates", locale), field("Encoding", encoding)),
    ),
  ).content;
}

/** @param {Visit} visit */
export function uploadPage(visit) {
  return page(
    { title: "Upload fixed prices", back: { label: "Fixed prices", href: visit.link(PATH) } },
    loaded(
      visit,
      () => loadPricing(visit.api),
      (pricing) => uploadForm(visit, pricing),
    ),
  );
}
