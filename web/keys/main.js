/** The keys of the API, and the log of what was changed. */

import { ask, button, toast } from "../console/actions.js";
import { textInput } from "../console/forms.js";
import { badge, card, page, when } from "../console/layout.js";
import { table } from "../console/table.js";
import { hasStatus, route } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { labelOf } from "../shared/format.js";
import { deferred, empty, notice } from "../shared/states.js";
import { auditLog } from "./audit.js";
import { createKey } from "./create.js";
import { limitsOf, reachOf } from "./terms.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Key } from "./terms.js" */

/** @typedef {{ visit: Visit, own: Key, reload: () => Promise<void> }} Desk */

const FEW_KEYS = 10;

/**
 * @param {Desk} desk
 * @param {Key} key
 */
function revoke({ visit, own, reload }, key) {
  async function submit() {
    try {
      await visit.api.call("DELETE", route`/v1/keys/${key.id}`);
      toast("The key is revoked.");
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      toast("Somebody else has already revoked that key.");
    }
    await reload();
  }

  ask(
    { title: "Revoke this key?", label: "Revoke", submit, isDangerous: true },
    element(
      "p",
      { class: "key-text" },
      "Whatever uses ",
      element("strong", {}, key.name ?? key.id),
      " stops working at once. This cannot be undone.",
    ),
    key === own &&
      notice(
        "warning",
        "You are signed in with this key. You will be signed out, and need another admin key to come back.",
      ),
  );
}

/** @param {Key} key */
function expiry({ expires_at }) {
  if (!expires_at) return "Never";
  return Date.parse(expires_at) <= Date.now() ? badge("Expired", "bad") : when(expires_at);
}

/**
 * @param {Key} key
 * @param {boolean} isOwn
 */
function identity({ name, id }, isOwn) {
  return element(
    "div",
    { class: "key-text" },
    element(
      "p",
      {},
      element("strong", {}, name ?? "Unnamed"),
      " ",
      isOwn && badge("Signed in", "info"),
    ),
    element("code", { class: "soft" }, id),
  );
}

/** @param {Key} key */
function limits(key) {
  const lines = limitsOf(key).map((limit) => element("p", {}, limit));
  return element("div", { class: "key-text" }, lines.length > 0 ? lines : "None");
}

/**
 * @param {Desk} desk
 * @param {Key[]} keys
 */
function keyTable(desk, keys) {
  return table({
    label: "Keys",
    rows: keys.toReversed(),
    whenEmpty: empty({ title: "No key has that name or id", symbol: "key" }),
    columns: [
      { title: "Key", cell: (key) => identity(key, key === desk.own) },
      {
        title: "Role",
        cell: ({ role }) => badge(labelOf(role), role === "admin" ? "warning" : "plain"),
      },
      { title: "Limits", cell: limits },
      { title: "Created", cell: ({ created_at }) => when(created_at) },
      { title: "Expires", cell: expiry },
      {
        title: "Actions",
        kind: "actions",
        cell: (key) =>
          button("Revoke", () => revoke(desk, key), {
            look: "small danger",
            subject: key.name ?? key.id,
          }),
      },
    ],
  });
}

/** @param {Visit} visit */
function keyList(visit) {
  const listing = element("div");
  const reach = element("div", { hidden: true });
  const finder = textInput({
    type: "search",
    "aria-label": "Find a key",
    placeholder: "Find a key",
    hidden: true,
  });
  const adder = button("New key", () => desk && createKey(visit, desk.own, desk.reload), {
    look: "primary",
    symbol: "plus",
  });
  /** @type {Desk | undefined} */
  let desk;

  /**
   * @param {{ current: string, keys: Key[] }} answer
   * @param {() => Promise<void>} reload
   */
  function show({ current, keys }, reload) {
    const own = /** @type {Key} */ (keys.find(({ id }) => id === current));
    const here = { visit, own, reload };

    function showFound() {
      const wanted = finder.value.trim().toLowerCase();
      fill(
        listing,
        keyTable(
          here,
          keys.filter(({ name, id }) => `${name ?? ""} ${id}`.toLowerCase().includes(wanted)),
        ),
      );
    }

    desk = here;
    adder.disabled = false;
    finder.hidden = keys.length <= FEW_KEYS && !finder.value;
    finder.oninput = showFound;
    reach.hidden = !reachOf(own);
    fill(
      reach,
      notice(
        "info",
        `Your key ${reachOf(own)}, so it sees and makes only keys that go no further.`,
      ),
    );
    showFound();
    return [reach, listing];
  }

  adder.disabled = true;
  return card(
    {
      title: "Keys in use",
      lead: "A key's terms never change: make another, and revoke the old one.",
      actions: [finder, adder],
    },
    deferred(() => visit.api.get("/v1/keys"), show),
  );
}

/** @param {Visit} visit */
export function show(visit) {
  const isAudit = visit.path[0] === "audit";
  const tabs = [
    { label: "Keys", href: visit.link("keys"), isCurrent: !isAudit },
    { label: "Audit log", href: visit.link("keys/audit"), isCurrent: isAudit },
  ];
  return page(
    { title: "Keys", lead: "Who may use the API and this console, and what they changed.", tabs },
    isAudit ? auditLog(visit) : keyList(visit),
  );
}
