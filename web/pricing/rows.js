/** A part of a form whose rows can be added and removed. */

import { button } from "../console/actions.js";
import { element } from "../shared/dom.js";

/** @import { Content } from "../shared/dom.js" */

/**
 * @template {{ content: Content, name: string, input: HTMLElement }} Row
 * @param {Row[]} first `name` is for the button that removes it, and `input` gets the focus.
 */
export function editableRows(first) {
  const content = element("div", { class: "stack editable-rows", tabindex: -1 });
  /** @type {Set<Row>} */
  const rows = new Set();

  /** @param {HTMLElement} focused */
  function announce(focused) {
    content.dispatchEvent(new Event("input", { bubbles: true }));
    focused.focus();
  }

  /** @param {Row} row */
  function append(row) {
    function remove() {
      rows.delete(row);
      line.remove();
      announce(content);
    }

    const removal = button("Remove", remove, {
      look: "quiet",
      symbol: "trash",
      hidesLabel: true,
      subject: row.name,
    });
    const line = element("div", { class: "editable-row" }, row.content, removal);
    rows.add(row);
    content.append(line);
  }

  first.forEach(append);
  return {
    content,
    all: () => [...rows],
    /** @param {Row} row */
    add(row) {
      append(row);
      announce(row.input);
    },
  };
}

/**
 * Keeps the form from being sent while two controls stand for the same name, since one would win.
 * @param {[HTMLInputElement | HTMLSelectElement, string[]][]} controls Each with its names.
 */
export function refuseRepeats(controls) {
  const seen = new Set();
  for (const [control, names] of controls) {
    const repeated = names.find((name) => seen.has(name));
    control.setCustomValidity(
      repeated === undefined ? "" : `“${repeated}” is there twice. Remove one.`,
    );
    for (const name of names) seen.add(name);
  }
}
