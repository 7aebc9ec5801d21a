/** Shows the HTML that the API makes, for pages and highlights, without trusting it. */

import { element } from "./dom.js";

/** @import { Content } from "./dom.js" */

const KEPT_TAGS = new Set(
  "a blockquote br code em h1 h2 h3 h4 h5 h6 hr img li mark ol p pre strong ul".split(" "),
);
const KEPT_ATTRIBUTES = ["alt", "href", "src", "start", "title"];

// The one policy that the pages' Content-Security-Policy allows. What passes it is only parsed,
// into a document that runs and loads nothing.
const PASS = { createHTML: (/** @type {string} */ html) => html };
const parsing = Reflect.get(window, "trustedTypes")?.createPolicy("inert", PASS) ?? PASS;

/**
 * @param {Node} node
 * @returns {Content}
 */
function copy(node) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof HTMLElement)) return null;

  const content = [...node.childNodes].map(copy);
  if (!KEPT_TAGS.has(node.localName)) return content;

  // The page around it has the first heading.
  const tag = /** @type {keyof HTMLElementTagNameMap} */ (node.localName.replace("h1", "h2"));
  const kept = KEPT_ATTRIBUTES.map((name) => [name, node.getAttribute(name)]);
  return element(tag, Object.fromEntries(kept), content);
}

/**
 * New elements that are like those of `html`, as far as they are harmless.
 * @param {string} html
 * @returns {Content}
 */
export function markup(html) {
  const parsed = new DOMParser().parseFromString(parsing.createHTML(`<body>${html}`), "text/html");
  return [...parsed.body.childNodes].map(copy);
}
