/** The fields of a page: its text, its products, and what search engines are told. */

import { orderSelect, proposingInput } from "../console/catalog.js";
import { listed, partsOf, slugOf } from "../console/editing.js";
import { checkbox, field, fieldRow, select, textArea, textInput } from "../console/forms.js";
import { card } from "../console/layout.js";
import { route } from "../shared/api.js";
import { element } from "../shared/dom.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Configuration } from "../console/catalog.js" */
/** @import { Api } from "../shared/api.js" */
/** @import { Page, Seo, StoredSearch } from "./stored_page.js" */

const MATCHES = [
  { value: "", label: "All of the words" },
  { value: "any", label: "Any of the words" },
];
const GROUPS = [
  { value: "", label: "Each product once" },
  { value: "none", label: "Every offer and variant" },
];
const MARKDOWN_HINT =
  "Write ## for a heading, - for a list, **bold**, *italics* and [a link](/sale).";

/** @param {HTMLInputElement | HTMLSelectElement} input */
const textOf = (input) => input.value.trim() || undefined;
/** @param {HTMLInputElement} input */
const numberOf = (input) => (input.value === "" ? undefined : input.valueAsNumber);
/** @param {HTMLInputElement} input */
const namesOf = (input) => (textOf(input) ? partsOf(input.value, ",") : undefined);

/** @param {Page} page */
function textFields(page) {
  const isNew = page.slug === "";
  const title = textInput({ name: "title", value: page.title, required: true, oninput });
  const slug = textInput({
    name: "slug",
    value: page.slug,
    required: true,
    disabled: !isNew,
    maxlength: 100,
    pattern: "[a-z0-9_\\-]+",
    spellcheck: "false",
  });
  const body = textArea({ name: "body", rows: 10, value: page.body });
  let proposed = "";

  function oninput() {
    if (!isNew || slug.value !== proposed) return;
    proposed = slugOf(title.value);
    slug.value = proposed;
  }

  return {
    shown: card(
      { title: "Text" },
      field("Title", title),
      field(
        "Name in its address",
        slug,
        isNew && "Small letters, digits and dashes. It cannot be changed later.",
      ),
      field("Text", body, MARKDOWN_HINT),
    ),
    read: () => ({ slug: slug.value, title: title.value, body: body.value }),
  };
}

/**
 * @param {Api} api
 * @param {"category" | "brand"} name
 * @param {string | null | undefined} value
 */
function facetInput(api, name, value) {
  /** @param {string} typed */
  async function propose(typed) {
    /** @type {{ values: { value: string }[] }} */
    const { values } = await api.get(route`facets/${name}`, {
      facet_query: typed,
      facet_limit: 20,
    });
    return values.map((each) => ({ value: each.value, label: "" }));
  }

  return proposingInput(propose, { name, value });
}

/**
 * @param {Visit} visit
 * @param {Configuration} configuration
 * @param {StoredSearch} search
 */
function searchFields(visit, configuration, search) {
  const words = textInput({ value: search.q });
  const match = select(MATCHES, { value: search.match === "any" ? "any" : "" });
  const filter = textInput({ name: "search", value: search.filter, spellcheck: "false" });
  const order = orderSelect(visit, configuration, listed(search.sort).join(","));
  const limit = textInput({
    type: "number",
    min: 0,
    max: 1000,
    placeholder: "20",
    value: search.limit,
  });
  const facets = textInput({ value: listed(search.facets).join(", ") });
  const facetLimit = textInput({
    type: "number",
    min: 0,
    max: 1000,
    placeholder: "10",
    value: search.facet_limit,
  });
  const group = select(GROUPS, { value: search.group === "none" ? "none" : "" });
  const variants = textInput({ value: listed(search.variants).join(", ") });
  const shown = [
    fieldRow(field("With the words", words), field("Needing", match)),
    field("Condition", filter, "Such as: discount_percent >= 10 AND price < 100"),
    fieldRow(field("Order", order), field("Products at a time", limit)),
    fieldRow(
      field("Filters for shoppers", facets, "Such as: brand, color, price"),
      field("Choices in each filter", facetLimit),
    ),
    visit.catalog.kind === "offers" &&
      fieldRow(field("List", group), field("Variants to show", variants, "Such as: color, size")),
  ];
  /** @returns {StoredSearch} */
  const read = () => ({
    q: textOf(words),
    match: textOf(match),
    filter: textOf(filter),
    sort: textOf(order),
    facets: namesOf(facets),
    facet_limit: numberOf(facetLimit),
    variants: namesOf(variants),
    group: textOf(group),
    limit: numberOf(limit),
  });
  return { shown, read };
}

/**
 * @param {Visit} visit
 * @param {Configuration} configuration
 * @param {Page} page
 */
function productFields(visit, configuration, page) {
  const hasProducts = checkbox({
    checked: Boolean(page.search || page.category || page.brand),
    onchange,
  });
  const category = facetInput(visit.api, "category", page.category);
  const brand = facetInput(visit.api, "brand", page.brand);
  const search = searchFields(visit, configuration, page.search ?? {});
  const attachments = [
    field("Category", category.input, ["It becomes that category’s page.", category.list]),
    field("Brand", brand.input, ["It becomes that brand’s page.", brand.list]),
  ];
  const choices = element(
    "fieldset",
    { class: "stack", "aria-label": "Which products" },
    visit.catalog.kind === "offers" && attachments,
    search.shown,
  );

  function onchange() {
    choices.hidden = !hasProducts.checked;
    choices.disabled = !hasProducts.checked;
  }

  function read() {
    if (!hasProducts.checked) return { category: null, brand: null, search: null };
    return {
      category: textOf(category.input) ?? null,
      brand: textOf(brand.input) ?? null,
      search: search.read(),
    };
  }

  onchange();
  return {
    shown: card({ title: "Products" }, field("Show products below the text", hasProducts), choices),
    read,
  };
}

/** @param {Seo} seo */
function seoFields(seo) {
  const title = textInput({ value: seo.title });
  const description = textArea({ rows: 2, value: seo.description });
  const canonical = textInput({ value: seo.canonical, spellcheck: "false" });
  const image = textInput({ value: seo.image, spellcheck: "false" });
  const noindex = checkbox({ checked: seo.noindex === true });
  const hint = "Starts with https:// or /.";
  return {
    shown: card(
      { title: "Search engines and sharing" },
      field("Title for search engines", title, "Empty means the page’s own."),
      field("Description", description),
      fieldRow(
        field("Canonical address", canonical, hint),
        field("Picture for sharing", image, hint),
      ),
      field("Ask search engines not to list it", noindex),
    ),
    read: () => ({
      title: title.value,
      description: description.value,
      canonical: canonical.value,
      image: image.value,
      noindex: noindex.checked,
    }),
  };
}

/**
 * @param {Visit} visit
 * @param {Configuration} configuration
 * @param {Page} page
 */
export function pageFields(visit, configuration, page) {
  const text = textFields(page);
  const products = productFields(visit, configuration, page);
  const seo = seoFields(page.seo ?? {});
  return {
    shown: [text.shown, products.shown, seo.shown],
    read: () => ({ ...text.read(), ...products.read(), seo: seo.read() }),
  };
}
