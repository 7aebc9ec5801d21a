/** The fields that the explorer offers, and what kind of values each has. */

/** @import { Visit } from "../console/sections.js" */

/** @typedef {"text" | "number" | "time" | "unknown"} Kind */
/** @typedef {Map<string, Kind>} Fields */

const SAMPLE_SIZE = 250;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const TIME = /^\d{4}-\d\d-\d\d([T ]|$)/;

/** @type {Record<string, Kind>} */
const DECLARED_KINDS = { money: "number", number: "number", integer: "number", time: "time" };

/**
 * @param {Partial<Record<Kind, string>>} names With spaces between them.
 * @returns {Fields}
 */
function listed(names) {
  return new Map(
    Object.entries(names).flatMap(([kind, each]) =>
      each.split(" ").map((name) => [name, /** @type {Kind} */ (kind)]),
    ),
  );
}

export function eventFields() {
  return listed({
    text: "type query channel merchant brand category categories offer product visitor currency trusted",
    time: "time",
    number: "amount results position quantity",
  });
}

/** @param {unknown} value */
function kindOf(value) {
  if (TIME.test(String(value))) return "time";
  return NUMBER.test(String(value)) ? "number" : "text";
}

/**
 * @param {Record<string, unknown>[]} samples
 * @returns {Fields}
 */
function fieldsOf(samples) {
  /** @type {Fields} */
  const found = new Map();
  for (const [name, values] of samples.flatMap(Object.entries)) {
    for (const kind of [values].flat().map(kindOf))
      found.set(name, (found.get(name) ?? kind) === kind ? kind : "text");
  }
  return new Map([...found].sort(([left], [right]) => left.localeCompare(right)));
}

/**
 * The built-in and the declared ones, and those that a sample of the catalog has.
 * @param {Visit} visit
 * @returns {Promise<Fields>}
 */
export async function catalogFields({ api, catalog }) {
  const ofOffers = catalog.kind === "offers";
  const [{ hits }, config] = await Promise.all([
    api.get("search", { limit: SAMPLE_SIZE, rules: false, fields: ofOffers ? "attributes" : null }),
    api.get("config"),
  ]);
  const builtIn = listed({
    text: "category brand source availability product",
    number: "price regular_price discount_percent stock popularity",
    time: "updated_at",
  });
  const fields = ofOffers
    ? new Map([
        ...builtIn,
        ...fieldsOf(hits.map((/** @type {{ attributes?: object }} */ hit) => hit.attributes ?? {})),
      ])
    : fieldsOf(hits).set("id", "text").set("source", "text");
  for (const [name, declared] of Object.entries(config.catalog?.fields ?? {})) {
    fields.set(name, DECLARED_KINDS[declared.type ?? declared] ?? "text");
  }
  return fields;
}
