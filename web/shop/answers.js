/** What the API answers, as far as the storefront reads it. */

/** @typedef {{ name: string, currency: string | null, tax_included: boolean | null }} Channel */
/** @typedef {{ min: string | null, max: string | null }} PriceRange */
/** @typedef {{ value: string, count?: number, highlight?: string }} Value */
/** @typedef {{ name: string, path: string, count: number }} Category */
/** @typedef {Record<"completions" | "popular" | "brands" | "categories", Value[]>} Suggestions */

/**
 * @typedef {object} Offer
 * @property {string} source
 * @property {string} id
 * @property {string} [title]
 * @property {string} [description]
 * @property {string} [brand]
 * @property {string[]} [categories]
 * @property {string | null} [price]
 * @property {string | null} [regular_price]
 * @property {string | null} [discount_percent]
 * @property {string} [currency]
 * @property {string} [availability]
 * @property {Record<string, number>} [stock_by_location]
 * @property {string} [gtin]
 * @property {string} [mpn]
 * @property {string} [link]
 * @property {string[]} [images]
 * @property {Offer[]} [related]
 * @property {Record<string, string | string[]>} [attributes]
 */

/**
 * @typedef {object} Grouping
 * @property {string} product
 * @property {number} offers
 * @property {PriceRange} [price_range]
 * @property {Record<string, Value[]>} [variants]
 */
/** @typedef {Offer & Grouping} Hit */

/**
 * @typedef {object} Results
 * @property {number} total
 * @property {Hit[]} hits
 * @property {Record<string, Value[]> & { price?: PriceRange }} [facets]
 * @property {{ q: string, reason: string, steps?: string[] }} [relaxed]
 * @property {string} [redirect]
 * @property {boolean} [degraded]
 */

/**
 * @typedef {object} Page
 * @property {string} slug
 * @property {string} title
 * @property {string} html Not in a list of pages.
 * @property {string | null} category
 * @property {string | null} brand
 * @property {{ title?: string | null, description?: string | null } | null} seo
 * @property {Results | null} products
 */

export {};
