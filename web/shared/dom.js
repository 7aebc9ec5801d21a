/** Builds elements. Strings only ever become text or attributes, so nobody's data becomes markup. */

/** @typedef {Node | string | number | false | null | undefined} Piece */
/** @typedef {Piece | Content[]} Content */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Setting */
/** @typedef {Record<string, Setting>} Settings */

const SVG = "http://www.w3.org/2000/svg";
const ADDRESSES = new Set(["href", "src", "action"]);
const SCHEMES = new Set(["http:", "https:", "mailto:", "tel:"]);

/**
 * Whether a link may lead there: `javascript:` and `data:` may not, however they are spelled.
 * @param {string} address
 */
export function isSafeAddress(address) {
  try {
    return SCHEMES.has(new URL(address, location.href).protocol);
  } catch {
    return false;
  }
}

/**
 * @param {Content} content
 * @returns {(Node | string)[]}
 */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (content === false || content === null || content === undefined) return [];
  return [content instanceof Node ? content : String(content)];
}

/**
 * @param {Element} target
 * @param {string} name
 * @param {Setting} value
 */
function apply(target, name, value) {
  if (value === null || value === undefined) return;
  if (typeof value === "function") {
    target.addEventListener(name.slice("on".length), value);
  } else if (name === "value" && "value" in target && !(target instanceof HTMLProgressElement)) {
    target.value = String(value);
  } else if (typeof value === "boolean" && !name.startsWith("aria-")) {
    target.toggleAttribute(name, value);
  } else if (!ADDRESSES.has(name) || isSafeAddress(String(value))) {
    target.setAttribute(name, String(value));
  }
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Settings} settings
 * @param {Content[]} content
 */
function furnish(made, settings, content) {
  // A select takes its value only once it has its options.
  made.append(...flatten(content));
  for (const [name, value] of Object.entries(settings)) apply(made, name, value);
  return made;
}

/**
 * `element("a", { href, onclick }, "text")`. An address that is not safe is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Settings} settings
 * @param {Content[]} content
 */
export function element(tag, settings = {}, ...content) {
  return furnish(document.createElement(tag), settings, content);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Settings} settings
 * @param {Content[]} content
 */
export function shape(tag, settings = {}, ...content) {
  return furnish(document.createElementNS(SVG, tag), settings, content);
}

/**
 * Replaces what `target` holds. If the focus was in it, the new element with the same `id` or
 * `data-focus` gets it, so that redrawing does not throw a keyboard's user back to the top.
 * @param {Element} target
 * @param {Content[]} content
 */
export function fill(target, ...content) {
  const focused = target.contains(document.activeElement) ? document.activeElement : null;
  target.replaceChildren(...flatten(content));
  for (const name of ["id", "data-focus"]) {
    const mark = focused?.getAttribute(name);
    const heir = mark ? target.querySelector(`[${name}="${CSS.escape(mark)}"]`) : null;
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }
}

let lastId = 0;

/** For tying a label or a description to its control. */
export function newId() {
  lastId += 1;
  return `part-${lastId}`;
}

/**
 * Text that is read aloud and not shown.
 * @param {Content[]} content
 */
export function spoken(...content) {
  return element("span", { class: "spoken" }, content);
}
