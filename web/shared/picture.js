/** A product's image, or a placeholder if it has none or that does not load. */

import { element, isSafeAddress } from "./dom.js";
import { icon } from "./icons.js";

/**
 * @param {string | undefined} address
 * @param {string} description Empty where the title stands beside it.
 */
export function picture(address, description = "") {
  const frame = element("span", { class: "picture" });

  function showPlaceholder() {
    frame.classList.add("missing");
    frame.replaceChildren(icon("image"));
  }

  if (address && isSafeAddress(address)) {
    const settings = { loading: "lazy", alt: description, onerror: showPlaceholder, src: address };
    frame.append(element("img", settings));
  } else {
    showPlaceholder();
  }
  return frame;
}
