/** How the search plugins have fared. They can only be looked at here. */

import { badge, card, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { hasStatus } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { deferred, empty } from "../shared/states.js";

/** @import { Visit } from "../console/sections.js" */

/**
 * @typedef {object} Plugin
 * @property {string} name
 * @property {("rewrite" | "rerank")[]} hooks
 * @property {string | null} load_error
 * @property {number} calls
 * @property {number} failures
 * @property {number} overruns
 * @property {string | null} last_error
 * @property {string | null} last_error_at
 */

const HOOKS = { rewrite: "Rewrites searches", rerank: "Reorders results" };

/** @param {Plugin} plugin */
function state({ load_error, last_error }) {
  if (load_error) return badge("Does not load", "bad");
  return last_error ? badge("Has failed", "warning") : badge("Working", "good");
}

/** @param {Plugin} plugin */
function described({ name, hooks, load_error, last_error, last_error_at }) {
  const problem = load_error ?? last_error;
  return [
    element("strong", {}, name),
    element("p", { class: "soft" }, hooks.map((hook) => HOOKS[hook]).join(" · ")),
    problem &&
      element(
        "p",
        { class: "small plugin-problem" },
        element("code", {}, problem),
        !load_error && [" · ", when(last_error_at)],
      ),
  ];
}

/** @param {Plugin[]} rows */
function pluginTable(rows) {
  return table({
    label: "Plugins",
    rows,
    whenEmpty: empty({
      title: "No plugins",
      text: "A plugin is a small script that rewrites searches or reorders results.",
    }),
    columns: [
      { title: "Plugin", cell: described },
      { title: "State", cell: state },
      { title: "Calls", kind: "number", cell: (row) => count(row.calls) },
      { title: "Failures", kind: "number", cell: (row) => count(row.failures) },
      { title: "Over a limit", kind: "number", cell: (row) => count(row.overruns) },
    ],
  });
}

/** @param {Visit} visit */
export function plugins(visit) {
  /** @returns {Promise<Plugin[]>} */
  const load = () =>
    visit.api.get("plugins").then(
      (answer) => answer.plugins,
      (error) => (hasStatus(error, 404) ? [] : Promise.reject(error)),
    );
  const lead =
    "Developers set these up in the configuration. The counts are since the server started.";
  return card({ title: "Plugins", lead }, deferred(load, pluginTable));
}
