/** What would come of an upload: the verdict, the first offers, and the rows that are at fault. */

import { facts } from "../console/layout.js";
import { element } from "../shared/dom.js";
import { count, counted, labelOf, money } from "../shared/format.js";
import { picture } from "../shared/picture.js";
import { empty, notice } from "../shared/states.js";
import { rejectedRows, remarks } from "./findings.js";
import { reasonLines, twoLines } from "./parts.js";
import { fieldLabel, nounsOf, plainWords } from "./wording.js";

/** @import { Catalog } from "../console/sections.js" */
/** @import { Preview } from "./answers.js" */

/**
 * @typedef {object} Offer
 * @property {string} id
 * @property {string} title
 * @property {string} [brand]
 * @property {string[]} [categories]
 * @property {string[]} [images]
 * @property {string} [availability]
 * @property {string} [price]
 * @property {string} [sale_price]
 * @property {string} [currency]
 */

// The page lists them already.
const LIST_OF_COLUMNS = /; the columns are .*(?=; say which)/s;

/**
 * @param {Catalog} catalog
 * @param {Preview} preview
 * @param {boolean} isPartial
 */
export function verdict(
  catalog,
  { status, error, offers, rejected = 0, hidden = 0, reasons, difference },
  isPartial,
) {
  if (error)
    return notice(
      "bad",
      element("strong", {}, "It cannot be imported yet. "),
      plainWords(error.replace(LIST_OF_COLUMNS, "")),
    );

  const found =
    nounsOf(catalog).counted(offers) +
    (rejected > 0 ? `, and ${counted(rejected, "row")} to be rejected` : "");
  const parts = [
    element(
      "strong",
      {},
      `${isPartial ? "The start of the file gives" : "The file gives"} ${found}. `,
    ),
    hidden > 0 &&
      `Shoppers will not see ${count(hidden)} of them until you add an exchange rate under Pricing. `,
  ];
  if (status === "held")
    return notice("warning", parts, "It would be held for review:", reasonLines(reasons ?? []));
  if (status === "unchanged") return notice("info", parts, "The source has the same already.");

  const { before = 0, added = 0, changed = 0, removed = 0 } = difference ?? {};
  const effect =
    before > 0 &&
    `It adds ${count(added)}, changes ${count(changed)} and removes ${count(removed)}.`;
  return notice(
    rejected + hidden > 0 ? "warning" : "good",
    parts,
    isPartial ? "The rest is checked when it is imported." : effect,
  );
}

/** @param {Offer} offer */
function offerLine({
  id,
  title,
  brand,
  categories,
  images,
  availability,
  price,
  sale_price,
  currency,
}) {
  const details = [id, brand, categories?.[0], availability && labelOf(availability)]
    .filter(Boolean)
    .join(" · ");
  const amounts = [
    element("strong", {}, price ? money(sale_price ?? price, currency) : "No price"),
    sale_price && element("s", { class: "soft small" }, money(price, currency)),
  ];
  return element(
    "li",
    {},
    picture(images?.[0]),
    element("div", {}, twoLines(title, details)),
    element("div", { class: "review-price" }, amounts),
  );
}

/** @param {unknown} value @returns {string} */
function written(value) {
  return typeof value === "object"
    ? Object.values(value ?? {})
        .map(written)
        .join(", ")
    : String(value);
}

/** @param {Record<string, unknown>} record */
function recordLines(record) {
  return element(
    "li",
    {},
    facts(Object.entries(record).map(([name, value]) => [fieldLabel(name), written(value)])),
  );
}

/**
 * @param {Catalog} catalog
 * @param {Preview | null} preview
 */
export function previewContent(catalog, preview) {
  if (!preview || preview.error) {
    return empty({
      title: "Nothing to show yet",
      text: `The first ${catalog.kind} appear once the problem above is solved.`,
    });
  }
  const { source, first_offers, rejected = 0, rejected_rows = [], messages } = preview;
  const items = (first_offers ?? []).map((each) =>
    catalog.kind === "records" ? recordLines(each) : offerLine(/** @type {Offer} */ (each)),
  );
  return [
    items.length > 0 &&
      element(
        "ul",
        { class: `review-samples ${catalog.kind}`, "aria-label": `First ${catalog.kind}` },
        items,
      ),
    rejectedRows(source, rejected_rows, rejected),
    remarks(source, messages ?? [], rejected === 0),
  ];
}
