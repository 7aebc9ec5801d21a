/** Finds an offer by words or by its id. */

import { field, textInput } from "../console/forms.js";
import { element, fill } from "../shared/dom.js";
import { picture } from "../shared/picture.js";
import { deferred, empty } from "../shared/states.js";
import { afterPause } from "../shared/timing.js";

/** @import { Api } from "../shared/api.js" */

/** @typedef {{ source: string, id: string, title?: string, images?: string[], currency?: string }} Offer */

const MOST_FOUND = 8;
const MOST_LOOKED_UP = 1000;
const FIELDS = ["source", "id", "title", "images"];

/** @param {Offer} offer */
export function offerLine({ source, id, title, images }) {
  const words = element(
    "span",
    {},
    element("strong", {}, title ?? id),
    element("span", { class: "soft small" }, `${source} / ${id}`),
  );
  return element("span", { class: "offer-line" }, picture(images?.[0]), words);
}

/**
 * A search only finds what is on sale, so the text is also tried as an id in each source.
 * @param {Api} api
 * @param {string} text
 * @param {string[]} sources
 * @returns {Promise<Offer[]>}
 */
async function findOffers(api, text, sources) {
  const ids = [
    ...(sources.includes(text.split("/")[0]) && /\/./.test(text) ? [text] : []),
    ...sources.map((source) => `${source}/${text}`),
  ];
  const asked = [
    api
      .get("search", {
        q: text,
        prefix: true,
        group: "none",
        rules: false,
        limit: MOST_FOUND,
        fields: FIELDS,
      })
      .then(({ hits }) => hits),
  ];
  for (let at = 0; at < ids.length; at += MOST_LOOKED_UP) {
    asked.unshift(
      api
        .post("offers/lookup", { ids: ids.slice(at, at + MOST_LOOKED_UP), fields: FIELDS })
        .then(({ offers }) => offers),
    );
  }
  /** @type {Offer[]} */
  const found = (await Promise.all(asked)).flat();
  return [...new Map(found.map((offer) => [`${offer.source}/${offer.id}`, offer])).values()].slice(
    0,
    MOST_FOUND,
  );
}

/**
 * @param {Api} api
 * @param {(offer: Offer) => void} choose
 */
export function offerFinder(api, choose) {
  const input = textInput({
    type: "search",
    placeholder: "Words of its title, or its id",
    oninput: afterPause(search),
  });
  const results = element("div", { class: "why-results" });
  /** @type {string[] | undefined} */
  let sources;

  async function load() {
    const text = input.value.trim();
    /** @type {{ sources: { source: string }[] } | undefined} */
    const listing = sources ? undefined : await api.get("sources");
    sources ??= listing?.sources.map(({ source }) => source);
    return findOffers(api, text, sources ?? []);
  }

  /** @param {Offer} offer */
  function choice(offer) {
    function onclick() {
      input.value = "";
      fill(results);
      choose(offer);
    }
    return element(
      "li",
      {},
      element("button", { type: "button", class: "quiet", onclick }, offerLine(offer)),
    );
  }

  /** @param {Offer[]} offers */
  function show(offers) {
    if (offers.length > 0)
      return element(
        "ul",
        { class: "offer-choices", "aria-label": "Offers found" },
        offers.map(choice),
      );
    return empty({
      title: "No offer found",
      text: "An offer that the default channel does not sell is found by its id alone.",
      symbol: "search",
    });
  }

  function search() {
    fill(results, input.value.trim() !== "" && deferred(load, show));
  }

  return [field("Find an offer", input), results];
}
