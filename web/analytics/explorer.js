/** Counts and adds up a catalog or its events, by any groups. The question is kept in the address. */

import { button, download } from "../console/actions.js";
import { field, fieldRow, form, select, textInput } from "../console/forms.js";
import { card } from "../console/layout.js";
import { table } from "../console/table.js";
import { element } from "../shared/dom.js";
import { count, counted, labelOf, sentence } from "../shared/format.js";
import { deferred, empty, notice } from "../shared/states.js";
import { aggregate, inLocalTime } from "./aggregate.js";
import { catalogFields, eventFields } from "./fields.js";
import { CONDITION, FIGURE, GROUP, lineList } from "./lines.js";
import { inquiryQuery, questionOf, readInquiry } from "./question.js";
import { resultChart } from "./result_chart.js";
import { resultColumns } from "./result_columns.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Column } from "../console/table.js" */
/** @import { Answer, Question, Row } from "./aggregate.js" */
/** @import { Fields } from "./fields.js" */
/** @import { Line } from "./question.js" */
/** @import { ResultColumns } from "./result_columns.js" */

const SHOWN_ROWS = 2000;

/**
 * @param {Row[]} rows
 * @param {ResultColumns} columns
 */
function resultTable(rows, { groups, currencies, figures }) {
  /** @type {Column<Row>[]} */
  const columns = [...groups, ...currencies].map(({ title, write }) => ({
    title,
    cell: (row) => element("span", { class: "analytics-text" }, write(row)),
  }));
  for (const { title, write } of figures) columns.push({ title, kind: "number", cell: write });
  return table({ label: "Result", columns, rows, step: 20, isDense: true });
}

/**
 * @param {Visit} visit
 * @param {Question} question
 * @param {Line[]} groups
 * @param {Answer} answer
 */
function result({ api, catalog }, question, groups, answer) {
  const { rows, total, buckets, warnings = [] } = answer;
  const notes = warnings.map((warning) => notice("warning", sentence(warning)));
  if (total === 0)
    return card(
      { title: "Result" },
      notes,
      empty({ title: "Nothing matches", text: "Try fewer conditions.", symbol: "filter" }),
    );

  const columns = resultColumns(answer, groups);
  const noun = question.from === "events" ? "event" : catalog.kind.slice(0, -1);
  const save = () =>
    download(api, "aggregate", `${catalog.name}-${noun}s.csv`, {
      body: { ...inLocalTime(question), format: "csv" },
    });
  return card(
    {
      title: "Result",
      lead: `${counted(total, noun)} in ${counted(buckets, "row")}`,
      actions: button("Download CSV", save, { symbol: "download" }),
    },
    notes,
    buckets > rows.length &&
      notice(
        "info",
        `Only the first ${count(rows.length)} rows are shown here. The download has them all.`,
      ),
    groups.length > 0 && resultChart(rows, columns, groups[0]),
    resultTable(rows, columns),
  );
}

/**
 * @param {Visit} visit
 * @param {string} from
 */
function subjectChoice(visit, from) {
  const subjects = [
    { value: "catalog", label: labelOf(visit.catalog.kind) },
    { value: "events", label: "Shoppers' events" },
  ];
  const choice = select(subjects, {
    id: "subject-choice",
    value: from,
    onchange: () => visit.go("analytics/explorer", { from: choice.value }),
  });
  return field("Look at", choice);
}

/**
 * @param {Visit} visit
 * @param {string} from
 * @param {Fields} fields
 */
function workbench(visit, from, fields) {
  const inquiry = readInquiry(visit.query, fields);
  const channel = textInput({
    name: "channel",
    value: inquiry.channel,
    placeholder: from === "events" ? "All" : "default",
  });
  const filter = textInput({
    value: inquiry.filter,
    placeholder: 'Such as color = "Red" OR color = "Blue"',
  });

  async function load() {
    const question = { from, ...questionOf(inquiry) };
    const groups = structuredClone(inquiry.groups);
    return result(
      visit,
      question,
      groups,
      await aggregate(visit.api, { ...question, limit: SHOWN_ROWS }),
    );
  }

  async function submit() {
    Object.assign(inquiry, { channel: channel.value, filter: filter.value });
    visit.remember({ from, ...inquiryQuery(inquiry) });
    await answer.reload();
    answer.firstElementChild?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  const lists = element(
    "div",
    { class: "explorer-lists" },
    lineList("Group by", inquiry.groups, GROUP, fields),
    lineList("Work out", inquiry.figures, FIGURE, fields),
    lineList("Only where", inquiry.where, CONDITION, fields),
    lineList("Percentage where", inquiry.share, CONDITION, fields),
  );
  const head = fieldRow(
    subjectChoice(visit, from),
    visit.catalog.kind === "offers" && field("Channel", channel),
    field("A filter of your own", filter),
  );
  const asking = form({ submit, label: "Show" }, head, lists);
  const answer = deferred(load, (content) => content);
  return [card(null, asking), answer];
}

/** @param {Visit} visit */
export function explorer(visit) {
  const from = visit.query.get("from") === "events" ? "events" : "catalog";
  return deferred(
    async () => (from === "events" ? eventFields() : catalogFields(visit)),
    (fields) => workbench(visit, from, fields),
  );
}
