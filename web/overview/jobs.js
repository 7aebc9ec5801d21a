/** The jobs that deliver prices, and their receivers. */

import { ask, button, toast } from "../console/actions.js";
import { badge, card, facts, page, progressBar, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { count, labelOf, moment, sentence } from "../shared/format.js";
import { notice } from "../shared/states.js";
import { refreshing, region } from "./live.js";

/** @import { Tone } from "../console/layout.js" */
/** @import { Visit } from "../console/sections.js" */
/** @import { Job, Target, Work } from "./answers.js" */

/** @typedef {Work & { number: number, last_error: string | null }} Task */

const FIRST_ROWS = 8;

/** @type {Record<string, Tone>} */
const TONES = {
  done: "good",
  up_to_date: "good",
  running: "info",
  sending: "info",
  due: "info",
  paused: "warning",
  retrying: "bad",
  failing: "bad",
};

/** @type {Record<string, string>} */
const CAUSES = {
  "new target": "A new receiver",
  pricing: "Pricing changed",
  release: "Offers changed",
  clock: "A price started or ended",
  resend: "Sent again",
};

/** @param {{ state: string }} subject */
function stateBadge({ state }) {
  return badge(labelOf(state), TONES[state]);
}

/** @param {Job} job */
function causeOf({ cause }) {
  return CAUSES[cause] ?? labelOf(cause);
}

/**
 * @param {string} label
 * @param {Work} work
 */
function progress(label, { done, total }) {
  return element(
    "div",
    { class: "job-progress" },
    total > 0 ? progressBar(label, done, total) : progressBar(label, 1, 1),
    element("span", { class: "soft small" }, `${count(done)} of ${count(total)}`),
  );
}

/**
 * @param {Visit} visit
 * @param {string} channel
 * @param {string} [subject]
 */
function resendButton(visit, channel, subject) {
  async function submit() {
    await visit.api.post("jobs/resend", { channel });
    toast(`Every price of ${channel} will be sent again.`);
  }

  const question = { title: `Send all prices of ${channel} again?`, label: "Send again", submit };
  const text =
    "Each receiver of this channel gets every price, changed or not. Do this when one has lost its data.";
  return button("Send again", () => ask(question, element("p", {}, text)), {
    look: subject && "small",
    subject,
  });
}

/**
 * @param {Visit} visit
 * @param {Job[]} jobs
 * @param {number} rowsShown
 */
export function jobsCard(visit, jobs, rowsShown) {
  const listing = table({
    label: "Jobs",
    rows: jobs,
    step: Math.max(rowsShown, FIRST_ROWS),
    whenEmpty: element(
      "p",
      { class: "soft" },
      "None so far. A job appears here whenever prices are sent to a channel's receiver.",
    ),
    columns: [
      {
        title: "Job",
        cell: ({ id }) => element("a", { href: visit.link(`overview/jobs/${id}`) }, `Job ${id}`),
      },
      { title: "Channel", cell: ({ channel }) => channel },
      { title: "Cause", cell: causeOf },
      { title: "State", cell: stateBadge },
      { title: "Progress", cell: (job) => progress(`Progress of job ${job.id}`, job) },
      { title: "Started", kind: "number", cell: ({ created_at }) => when(created_at) },
    ],
  });
  return card({ title: "Jobs" }, listing);
}

/**
 * @param {Visit} visit
 * @param {Target[]} targets
 * @param {number} rowsShown
 */
export function receiversCard(visit, targets, rowsShown) {
  if (targets.length === 0) return null;
  const listing = table({
    label: "Receivers of prices",
    isDense: true,
    rows: targets.toSorted(
      (left, right) => Number(Boolean(right.error)) - Number(Boolean(left.error)),
    ),
    step: Math.max(rowsShown, FIRST_ROWS),
    columns: [
      { title: "Receiver", cell: ({ target }) => element("span", { class: "breakable" }, target) },
      { title: "Channel", cell: ({ channel }) => channel },
      { title: "State", cell: stateBadge },
      { title: "Prices", kind: "number", cell: ({ prices }) => count(prices) },
      {
        title: "Actions",
        kind: "actions",
        cell: ({ channel, target }) => resendButton(visit, channel, `${channel} to ${target}`),
      },
    ],
  });
  return card({ title: "Receivers of prices" }, listing);
}

/**
 * Tasks mostly fail alike, so each error is told once.
 * @param {Task[]} tasks
 * @returns {[string, string][]}
 */
function taskErrors(tasks) {
  const errors = new Set(tasks.flatMap(({ last_error }) => last_error ?? []));
  return [...errors].map((error) => {
    const numbers = tasks.filter((task) => task.last_error === error).map((task) => task.number);
    return [
      `Last error of ${numbers.length === tasks.length ? "each" : numbers.join(", ")}`,
      sentence(error),
    ];
  });
}

/** @param {Task[]} tasks */
function taskTable(tasks) {
  return table({
    label: "Tasks",
    rows: tasks,
    columns: [
      { title: "Task", cell: ({ number }) => number },
      { title: "Progress", cell: (task) => progress(`Progress of task ${task.number}`, task) },
      { title: "Failures", kind: "number", cell: ({ failures }) => count(failures) },
    ],
  });
}

/**
 * @param {Visit} visit
 * @param {Job & { tasks: Task[] }} job
 */
function jobDetails(visit, job) {
  return [
    job.error && notice("warning", sentence(job.error)),
    card(
      { title: `Prices of ${job.channel}`, actions: resendButton(visit, job.channel) },
      progress("Progress of the job", job),
      facts([
        ["State", stateBadge(job)],
        ["Receiver", job.target],
        ["Cause", causeOf(job)],
        ["Started", moment(job.created_at)],
        ["Ended", job.finished_at && moment(job.finished_at)],
        ["Next attempt", job.retry_at && when(job.retry_at)],
        ["Failed attempts", count(job.failures)],
      ]),
    ),
    card(
      { title: "Tasks", lead: "Each sends its own share of the prices." },
      taskTable(job.tasks),
      facts(taskErrors(job.tasks)),
    ),
  ];
}

/**
 * @param {Visit} visit
 * @param {string} id
 */
export function jobPage(visit, id) {
  const details = region((/** @type {Job & { tasks: Task[] }} */ job) => jobDetails(visit, job));
  return page(
    { title: `Job ${id}`, back: { label: "Overview", href: visit.link("overview") } },
    refreshing(visit.signal, () => visit.api.get(route`jobs/${id}`), details),
  );
}
