/** Makes a key, and shows its secret for the only time. */

import { ask, button, dialog } from "../console/actions.js";
import { field, fieldGroup, fieldRow, select, textInput } from "../console/forms.js";
import { element, fill } from "../shared/dom.js";
import { labelOf, moment, sentence } from "../shared/format.js";
import { notice } from "../shared/states.js";
import { ROLES } from "./terms.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Key } from "./terms.js" */

const DAY_MILLISECONDS = 86_400_000;
const LIFETIMES = [1, 7, 30, 90, 365];
const ON_A_DATE = "date";

/** @param {Key & { key: string, warnings: string[] }} made */
function showSecret({ key, warnings }) {
  /** @type {HTMLTextAreaElement} */
  const secret = element("textarea", {
    class: "key-secret",
    readonly: true,
    rows: 2,
    spellcheck: "false",
    value: key,
    onfocus: () => secret.select(),
  });
  const outcome = element("span", { class: "soft", role: "status" });

  async function copy() {
    try {
      await navigator.clipboard.writeText(key);
      fill(outcome, "Copied.");
    } catch {
      // Only pages on HTTPS or localhost have a clipboard.
      secret.focus();
      fill(outcome, document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy it.");
    }
  }

  const copier = button("Copy", copy, { look: "primary", symbol: "copy" });
  /** @type {HTMLDialogElement} */
  const shown = dialog(
    { title: "Your new key" },
    notice("warning", "Keep it somewhere safe now. It cannot be shown again."),
    field("Key", secret),
    warnings.map((warning) => notice("info", sentence(warning))),
    element(
      "div",
      { class: "row form-buttons" },
      copier,
      button("Done", () => shown.close()),
      outcome,
    ),
  );
  copier.focus();
}

/**
 * Only the choices that the signed-in key may give.
 * @param {Key} own
 */
function expiryChoice({ expires_at }) {
  const latest = expires_at ? Date.parse(expires_at) : Infinity;
  const lifetimes = LIFETIMES.filter((days) => Date.now() + days * DAY_MILLISECONDS < latest);
  const day = textInput({ type: "date", required: true });
  const dayField = field("Stops working on", day, "At the start of that day.");
  const choice = select(
    [
      {
        value: expires_at ?? "",
        label: expires_at ? `With your key, on ${moment(expires_at)}` : "Never",
      },
      ...lifetimes.map((days) => ({
        value: `${days}d`,
        label: days === 1 ? "In a day" : `In ${days} days`,
      })),
      { value: ON_A_DATE, label: "On a date…" },
    ],
    { name: "expires", onchange: adapt },
  );

  function adapt() {
    day.disabled = choice.value !== ON_A_DATE;
    dayField.hidden = day.disabled;
  }

  adapt();
  return {
    fields: [field("Expires", choice), dayField],
    read: () => (day.disabled ? choice.value : new Date(`${day.value}T00:00`).toISOString()),
  };
}

/**
 * @param {Visit} visit
 * @param {Key} own The key that is signed in.
 * @param {() => Promise<void>} reload
 */
export function createKey(visit, own, reload) {
  const expiry = expiryChoice(own);
  const roles = Object.keys(ROLES).map((value) => ({ value, label: labelOf(value) }));
  const role = select(roles, { name: "role", onchange: adapt });
  const roleHint = element("span");
  const inputs = {
    name: textInput({ name: "name", maxlength: 200, required: true }),
    catalogs: textInput({ name: "catalogs", placeholder: "All", value: own.catalogs?.join(", ") }),
    channels: textInput({ name: "channels", placeholder: "The public ones" }),
    sources: textInput({ name: "sources", placeholder: "All" }),
    filter: textInput({ name: "filter" }),
    rate_limit: textInput({ name: "rate_limit", placeholder: "None", value: own.rate_limit }),
  };

  function adapt() {
    fill(roleHint, ROLES[/** @type {Key["role"]} */ (role.value)]);
    inputs.channels.disabled = role.value === "admin";
    inputs.sources.disabled = role.value === "admin";
    inputs.filter.disabled = role.value !== "search";
  }

  async function submit() {
    const given = Object.entries(inputs)
      .map(([name, input]) => [name, input.disabled ? "" : input.value.trim()])
      .filter(([, value]) => value);
    const made = await visit.api.post("/v1/keys", {
      role: role.value,
      expires: expiry.read(),
      ...Object.fromEntries(given),
    });
    // Once this dialog has closed and given the focus back.
    setTimeout(() => showSecret(made));
    reload();
  }

  adapt();
  ask(
    { title: "New key", label: "Create key", submit, isWide: true },
    fieldRow(field("Name", inputs.name, "Who or what will use it."), field("Role", role, roleHint)),
    fieldGroup(
      "Limits",
      fieldRow(
        field("Catalogs", inputs.catalogs, "Names, with commas."),
        field("Channels", inputs.channels, "Whose prices it sees. * is all."),
        field("Sources", inputs.sources, "Whose offers it reads and writes."),
      ),
      field(
        "Only offers where",
        inputs.filter,
        'For a search key: a condition such as brand = "Sony".',
      ),
      fieldRow(expiry.fields, field("Rate limit", inputs.rate_limit, "Such as 100/s or 6000/m.")),
    ),
  );
}
