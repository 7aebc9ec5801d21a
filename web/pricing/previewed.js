/** Forms and dialogs that show the effect first, and then do exactly what they showed. */

import { ask } from "../console/actions.js";
import { form } from "../console/forms.js";
import { card } from "../console/layout.js";
import { element, fill } from "../shared/dom.js";
import { deferred, messageOf, notice } from "../shared/states.js";
import { inPlainWords, wasOvertaken } from "./problems.js";

/** @import { Content } from "../shared/dom.js" */

/** @typedef {{ content: Content, commit?: () => Promise<unknown> }} Preview */

/**
 * The button that commits stands under the preview, and goes with it when the form changes.
 * @param {object} parts
 * @param {() => Promise<Preview>} parts.preview
 * @param {string} parts.label Of that button.
 * @param {Content} [parts.summary] Stands above the preview.
 * @param {Content} [parts.buttons]
 * @param {Content[]} content
 */
export function previewedForm({ preview, label, summary, buttons }, ...content) {
  const invitation = element(
    "p",
    { class: "soft" },
    "Choose Preview to see the effect. Nothing changes until you confirm it here.",
  );
  const result = element(
    "div",
    { class: "stack", role: "group", "aria-label": "Effect", tabindex: -1 },
    invitation,
  );
  const fields = form({ submit: refresh, label: "Preview", buttons }, content);
  let edits = 0;

  function goStale() {
    edits += 1;
    if (!invitation.isConnected)
      fill(result, notice("warning", "The form has changed since the preview. Preview it again."));
  }

  async function refresh() {
    const seen = edits;
    const { content: shown, commit } = await preview().catch((error) => {
      throw inPlainWords(error, fields);
    });
    fill(
      result,
      shown,
      commit &&
        form({
          submit: () => commit().catch((error) => Promise.reject(inPlainWords(error))),
          label,
        }),
    );
    if (seen !== edits) return goStale();
    result.focus({ preventScroll: true });
    result.parentElement?.scrollIntoView({ block: "nearest" });
  }

  fields.addEventListener("input", goStale);
  const sides = [card(null, fields), card({ title: "Effect" }, summary, result)];
  return { content: element("div", { class: "previewed" }, sides), refresh };
}

/**
 * @param {object} parts
 * @param {string} parts.title
 * @param {string} parts.label Of the button that commits.
 * @param {() => Promise<Preview>} parts.preview
 * @param {boolean} [parts.isDangerous]
 */
export function previewedDialog({ preview, ...parts }) {
  /** @type {Preview["commit"]} */
  let commit;

  /** @returns {Promise<Preview>} */
  async function load() {
    commit = undefined;
    return preview().catch((error) => ({
      content: notice("warning", messageOf(inPlainWords(error))),
    }));
  }

  async function submit() {
    try {
      await commit?.();
    } catch (error) {
      if (!wasOvertaken(error)) throw inPlainWords(error);
      await shown.reload();
      throw new Error(
        "somebody else changed the pricing meanwhile, so nothing was done; check the new preview",
        { cause: error },
      );
    }
  }

  /** @param {boolean} isEnabled */
  function enable(isEnabled) {
    shown
      .closest("form")
      ?.querySelector(".form-buttons > .primary")
      ?.toggleAttribute("disabled", !isEnabled);
  }

  const shown = deferred(load, (found) => {
    commit = found.commit;
    enable(commit !== undefined);
    return found.content;
  });
  ask({ ...parts, submit, isWide: true }, shown);
  enable(false);
}
