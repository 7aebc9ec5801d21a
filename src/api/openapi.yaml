# What openapi.c cannot tell from the table of routes. Each route has an entry under `operations`,
# by its method and its path without /v1/catalogs/{catalog}:
#
#   id          its operationId
#   table       the table in C that declares its parameters; `only` lists those that it takes
#   parameters  a schema for each other one; `required` lists those that it needs
#   path        a schema for a placeholder, in place of the one under `placeholders`
#   headers     names under components.parameters
#   body        a schema for each media type, where the body is not the parameters
#   answer      the schema of its JSON; `gives` has one for each other media type
#   success     its statuses, if not just 200; `errors` lists those beyond `statuses`
#
# Under `body`, `answer` and `gives`, a bare name stands for that one of components.schemas.

types:
  - &text {type: string}
  - &maybe_text {type: [string, "null"]}
  - &texts {type: array, items: *text}
  - &count {type: integer, minimum: 0}
  - &maybe_count {type: [integer, "null"], minimum: 0}
  - &boolean {type: boolean}
  - &number {type: number}
  - &object {type: object}
  - &objects {type: array, items: *object}
  - &time {type: [string, "null"], format: date-time}
  - &name {type: string, pattern: "^[a-z0-9_-]+$", maxLength: 100}
  - &money {$ref: "#/components/schemas/Money"}
  - &range {$ref: "#/components/schemas/PriceRange"}
  - &availability {type: string, enum: [in_stock, out_of_stock, preorder, backorder]}
  - &values {type: array, items: {$ref: "#/components/schemas/Suggestion"}}
  - &offers {type: array, items: {$ref: "#/components/schemas/Offer"}}
  - &sources {type: array, items: {$ref: "#/components/schemas/Source"}}
  - &decimal {type: [string, number], examples: ["19.99"]}
  - &moment {type: string, description: An ISO 8601 date or time., examples: ["2027-06-01"]}
  - &channel {<<: *name, description: The channel., examples: [default]}
  - &at {<<: *moment, description: "The time, on each channel's clocks unless it has an offset."}
  - &dry_run {type: boolean, description: "Check and count, and change nothing."}
  - &version
    type: integer
    format: int64
    description: The write does nothing unless this is above the offer's last version.
  - &problem
    application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    application/problem+xml: {schema: {$ref: "#/components/schemas/Xml"}}

placeholders:
  catalog: {<<: *name, description: The catalog., examples: [main]}
  source: {<<: *name, description: The source., examples: [acme]}
  id: {type: string, minLength: 1, description: The offer's id., examples: [A1]}
  field: {type: string, minLength: 1, description: The facet's field., examples: [brand]}
  product: {type: string, minLength: 1, description: A hit's `product`.}
  number: {type: integer, minimum: 1, description: The dead letter's number.}
  job: {type: integer, minimum: 1, description: The job's id.}
  version: {type: integer, minimum: 0, description: The version of the pricing., examples: [1]}
  key: {type: string, pattern: "^[0-9a-f]{12}$", description: The key's id.}
  index:
    type: string
    minLength: 1
    description: A catalog, and perhaps a channel and a sort.
    examples: [main, "main@default:price:asc"]
  slug: {<<: *name, description: The page., examples: [sale]}

# What is added to the parameters of each table.
tables:
  search: &search_refinements
    q: {maxLength: 1024, examples: [shirt]}
    match: {enum: [all, any]}
    group: {enum: [product, none]}
    filter: {maxLength: 65536, examples: ['brand = "Sony" AND price <= 500']}
    facets: {maxItems: 50, examples: [[brand, price]]}
    facet_limit: {maximum: 1000}
    sort: {maxItems: 8, examples: [["price:asc"]]}
    variants: {maxItems: 10, examples: [[color]]}
    limit: {maximum: 1000}
    offset: {maximum: 10000}
    slice: {pattern: "^[0-9]+/[0-9]+$", examples: ["0/4"]}
    channel: {examples: [default]}
    view: {examples: [list]}
    fields: {maxItems: 200, examples: [[title, price]]}
    expand: {maxItems: 10, examples: [[related]]}
    highlight: {maxItems: 50, examples: [["true"]]}
  suggest:
    <<: *search_refinements
    limit: {minimum: 1, maximum: 50}
  categories:
    channel: {examples: [default]}
    depth: {maximum: 16, examples: [2]}
    brand_limit: {maximum: 20}
  pages:
    status: {enum: [draft, published]}
    limit: {maximum: 1000}
    offset: {maximum: 10000}
  report:
    since: {examples: [7d]}
    format: {enum: [json, xml, csv], description: It wins over `Accept`.}
    channel: {examples: [default]}
    limit: {minimum: 1, maximum: 100000}
  aggregate:
    from: {enum: [catalog, events]}
    q: {maxLength: 1024}
    match: {enum: [all, any]}
    group_by: {maxItems: 3, examples: [[brand, "price:0..10..100"]]}
    decimals: {maximum: 30}
    format: {enum: [json, xml, csv], description: It wins over `Accept`.}
    limit: {maximum: 100000}
  lookup:
    <<: *search_refinements
    ids: {maxItems: 1000, examples: [[acme/A1]]}
    gtins: {maxItems: 100}
    limit: {minimum: 1, maximum: 50}

statuses:
  success: [200]
  any: [400, 413, 414, 429, 431, 500, 503]
  with_placeholders: [404]
  with_keys: [401, 403]
  for_shoppers: [410]
  for_caches: [304]
  for_the_primary: [421]

shoppers_headers:
  Aisle-Version: {description: The version that the answer is in., schema: *text}
  Deprecation:
    description: When that version is deprecated (RFC 9745).
    schema: {type: string, pattern: "^@[0-9]+$"}
  Sunset: {description: When that version stops answering (RFC 8594)., schema: *text}
  ETag: {description: "Of a GET. Sent back in If-None-Match, it gets 304 while it holds.", schema: *text}
  Cache-Control: {description: Who may keep the answer and for how long., schema: *text}
  Cache-Status: {description: Whether it came from the cache (RFC 9211)., schema: *text}
  Surrogate-Key: {description: The names by which a proxy's copy is purged., schema: *text}

operations:
  GET /search: {id: search, table: search, answer: SearchResult}
  POST /search: {id: searchByPost, table: search, answer: SearchResult}
  POST /multi-search:
    id: multiSearch
    parameters:
      searches: {type: array, maxItems: 50, items: {$ref: "#/components/schemas/Search"}}
    required: [searches]
    answer:
      type: object
      required: [release, results]
      properties:
        release: *count
        results: {type: array, items: {$ref: "#/components/schemas/SearchResult"}}
  GET /suggest: {id: suggest, table: suggest, answer: Suggestions}
  POST /suggest: {id: suggestByPost, table: suggest, answer: Suggestions}
  GET /facets/{field}: &facet
    id: searchFacet
    table: search
    only: [facet_limit, q, match, relax, prefix, filter, near, radius, near_field, group, channel, location, rules]
    parameters:
      facet_query: {type: string, maxLength: 1024, description: What the values have to match.}
    answer: FacetValues
  POST /facets/{field}: {<<: *facet, id: searchFacetByPost}
  GET /offers: {id: lookUpOffers, table: lookup, answer: Lookup}
  POST /offers/lookup: {id: lookUpOffersByPost, table: lookup, answer: Lookup}
  GET /offers/{source}/{id}:
    id: getOffer
    table: lookup
    only: [channel, location, view, fields, expand]
    answer: OfferOrRecord
  PUT /offers/{source}/{id}:
    id: putOffer
    parameters: &write_parameters {version: *version}
    body: {application/json: OfferInput}
    answer: Write
    success: [200, 201]
    errors: [409]
  PATCH /offers/{source}/{id}:
    id: patchOffer
    parameters: *write_parameters
    body: {application/json: OfferInput, application/merge-patch+json: OfferInput}
    answer: Write
    errors: [409]
  DELETE /offers/{source}/{id}:
    {id: deleteOffer, parameters: *write_parameters, answer: Write, errors: [409]}
  POST /offers/bulk:
    id: writeOffers
    body:
      application/x-ndjson: &lines
        type: string
        description: 'Lines of {"op": "put|patch|delete", "source", "id", "version", "offer"}.'
      text/plain:
        <<: *lines
        examples: ['{"op": "patch", "source": "acme", "id": "A1", "offer": {"stock": 3}}']
    answer:
      type: object
      required: [applied, stale, errors]
      properties:
        applied: *count
        stale: *count
        more_errors: *count
        errors:
          type: array
          items: {type: object, required: [line, message], properties: {line: *count, message: *text}}
    errors: [409]
  GET /products/{product}:
    id: getProduct
    table: search
    only: [limit, offset, cursor, channel, location, view, fields, expand]
    answer:
      type: object
      required: [product, total, release, next, price_range, offers]
      properties:
        {product: *text, total: *count, release: *count, next: *maybe_text, price_range: *range,
         offers: *offers}

  GET /categories:
    id: listCategories
    table: categories
    parameters: {depth: {minimum: 1}}
    answer:
      type: object
      required: [release, channel, currency, categories]
      properties:
        {release: *count, channel: *text, currency: *text,
         categories: &categories {type: array, items: {$ref: "#/components/schemas/Category"}}}
  GET /categories/{slug}:
    id: getCategory
    table: categories
    path:
      slug: {type: string, pattern: "^[a-z0-9-]+$", description: The category., examples: [tv--led]}
    answer:
      allOf: [{$ref: "#/components/schemas/Category"}]
      required: [release, channel, currency]
      properties:
        {release: *count, channel: *text, currency: *text,
         page: {anyOf: [{$ref: "#/components/schemas/Page"}, {type: "null"}]}}
  GET /channels:
    id: listChannels
    answer:
      type: object
      required: [default, channels]
      properties:
        default: {<<: *text, description: The channel of a request that names none.}
        channels:
          type: array
          items:
            type: object
            required: [name, currency, tax_included]
            properties:
              {name: *text, currency: *maybe_text, tax_included: {type: [boolean, "null"]}}
  GET /pages:
    id: listPages
    table: pages
    answer:
      type: object
      required: [total, pages]
      properties: {total: *count, pages: {type: array, items: {$ref: "#/components/schemas/Page"}}}
  GET /pages/{slug}:
    id: getPage
    table: search
    only: &page_parameters
      [q, filter, facets, facet_limit, sort, group, variants, limit, offset, cursor, channel, view,
       fields, highlight, location, expand]
    answer: &page_with_products
      allOf: [{$ref: "#/components/schemas/Page"}]
      required: [body, html, products]
      properties: {products: {anyOf: [{$ref: "#/components/schemas/SearchResult"}, {type: "null"}]}}
  PUT /pages/{slug}:
    id: putPage
    headers: [If-Match, If-None-Match]
    body: {application/json: Page}
    answer: Page
    success: [200, 201]
    errors: &edit_errors [409, 412, 428]
  PATCH /pages/{slug}:
    id: patchPage
    headers: [If-Match]
    body:
      application/json: &page_patch
        {type: object, description: A merge patch of the page., examples: [{status: published}]}
      application/merge-patch+json: *page_patch
    answer: Page
    errors: *edit_errors
  POST /pages/{slug}/preview:
    id: previewPage
    table: search
    only: *page_parameters
    body: {application/json: Page}
    answer: *page_with_products
  DELETE /pages/{slug}: {id: deletePage, headers: [If-Match], success: [204], errors: *edit_errors}

  GET /status:
    id: getStatus
    answer:
      type: object
      required: [catalog, release, offers, sources]
      properties:
        {catalog: *text, kind: {enum: [offers, records]}, language: *text, currency: *text, products_by: *texts,
         release: *maybe_count, released_at: *time, offers: *count, products: *count,
         disk_bytes: *count, index: *object, cluster: *object, sources: *sources, writes: *object}
  GET /config:
    id: getConfig
    answer:
      type: object
      required: [revision]
      properties:
        {revision: *count, catalog: *object, sources: *object, pricing: *object, search: *object,
         api: *object, events: *object}
    gives: {application/yaml: {}}
  GET /traffic:
    id: getTraffic
    answer:
      type: object
      required: [since, requests, refused, errors, minutes]
      properties:
        <<: &traffic
          requests: *count
          refused: *count
          errors: *count
          p50_ms: &maybe_number {type: [number, "null"]}
          p95_ms: *maybe_number
          p99_ms: *maybe_number
        since: *time
        minutes: {type: array, items: {type: object, properties: {<<: *traffic, at: *time}}}
  GET /plugins:
    id: listPlugins
    answer:
      type: object
      required: [plugins]
      properties:
        plugins:
          type: array
          items:
            type: object
            properties:
              {name: *text, hooks: *texts, load_error: *maybe_text, calls: *count, failures: *count,
               overruns: *count, last_error: *maybe_text, last_error_at: *time}
  POST /reindex:
    id: reindex
    answer: {type: object, required: [release, offers], properties: {release: *count, offers: *count}}
    errors: [409]
  GET /sources: {id: listSources, answer: Sources}
  GET /sources/{source}: {id: reviewSource, answer: Source}
  DELETE /sources/{source}: {id: removeSource, answer: SourceChanges, errors: [409]}
  GET /sources/{source}/rejected: {id: getRejectedRows, gives: {text/csv: *text}}
  POST /sources/{source}/import:
    id: importSource
    parameters:
      hold: {type: boolean, description: Hold it for review.}
      force: {type: boolean, description: Release it whatever the guards say.}
      dry_run: *dry_run
    answer: SourceChanges
    errors: [409]
  POST /sources/{source}/upload: &upload
    id: uploadFeed
    parameters:
      <<: &reading
        file_name: {type: string, maxLength: 255, description: What messages call the file.}
        map:
          type: string
          description: A JSON object with a column for each field. Null forgets a remembered one.
          examples: ['{"title": "Name"}']
        currency: {type: string, description: Of prices that name none., examples: [EUR]}
        locale: {type: string, description: How numbers and dates are spelled., examples: [de-DE]}
        encoding: {type: string, description: If the text is not UTF-8., examples: [windows-1252]}
        format: {type: string, enum: [csv, tsv, json, jsonl, xml, hive]}
        columns: {type: string, description: "Of a table without a header, with commas."}
        escape: {type: string, enum: [quote, backslash]}
        record_path: {type: string, description: Where the offers are in JSON or XML.}
        category_separator: {type: string, description: "Between a category's levels, if not >."}
        allow_free: {type: boolean, description: A price of zero is free.}
        language: {type: string, description: The first import sets the catalog's., examples: [en]}
      hold: {type: boolean, description: Hold it for review.}
      force: {type: boolean, description: Release it whatever the guards say.}
    body:
      application/octet-stream: {type: string, examples: ["id,Name,price\nA1,Shirt,12.00\n"]}
    answer: SourceChanges
    errors: [409]
  POST /sources/{source}/preview:
    <<: *upload
    id: previewFeed
    parameters:
      <<: *reading
      partial: {type: boolean, description: "Read only the first rows, and compare nothing."}
  POST /sources/{source}/approve: &decision
    id: approveSource
    parameters:
      snapshot: {type: string, minLength: 1, description: The one that was reviewed.}
    required: [snapshot]
    answer: SourceChanges
    errors: [409]
  POST /sources/{source}/reject: {<<: *decision, id: rejectSource}
  GET /sources/{source}/dead-letters:
    id: listDeadLetters
    parameters:
      after: {<<: *count, format: int64, description: The `next` of the page before.}
      limit: {<<: *count, maximum: 1000, description: "Letters on a page. Default: 100."}
    answer:
      type: object
      required: [source, total, next, dead_letters]
      properties:
        {source: *text, total: *count, dropped: *count, next: *maybe_count, dead_letters: *objects}
  DELETE /sources/{source}/dead-letters: &discard
    id: discardDeadLetters
    answer: {type: object, required: [discarded], properties: {source: *text, discarded: *count}}
  POST /sources/{source}/dead-letters/replay: &replay
    id: replayDeadLetters
    answer:
      type: object
      required: [replayed, failed]
      properties: {source: *text, replayed: *count, failed: *count}
    errors: [409]
  GET /sources/{source}/dead-letters/{number}:
    id: getDeadLetter
    answer: {type: object, properties: {failed_at: *time}}
  DELETE /sources/{source}/dead-letters/{number}: {<<: *discard, id: discardDeadLetter}
  POST /sources/{source}/dead-letters/{number}/replay: {<<: *replay, id: replayDeadLetter}
  GET /releases:
    id: listReleases
    answer:
      type: object
      required: [releases]
      properties:
        releases:
          type: array
          items: {type: object, properties: {release: *count, created_at: *time, changed: *texts}}
  POST /releases/rollback:
    id: rollBack
    parameters:
      release: {type: integer, minimum: 1, format: int32, description: "Default: one step back."}
      source: {<<: *name, description: Only this source goes back.}
    answer: {type: object, properties: {release: *count, restores: *maybe_count}}
    errors: [409]

  POST /aggregate:
    id: aggregate
    table: aggregate
    answer: Rows
    gives: {text/csv: *text, application/xml: Xml}
  POST /events:
    id: addEvents
    body:
      application/json: EventBatch
      text/plain:
        type: string
        description: The same, as sendBeacon sends it.
        examples: ['{"events": [{"id": "e2", "type": "search", "query": "shirt", "results": 3}]}']
    answer:
      type: object
      required: [accepted, duplicates, errors]
      properties:
        accepted: *count
        duplicates: *count
        errors:
          type: array
          items:
            {type: object, required: [index, message], properties: {index: *count, message: *text}}
  GET /reports/{name}:
    id: getReport
    table: report
    path:
      name:
        type: string
        description: The report.
        enum: [top-queries, no-results, by-query, by-category, by-merchant]
    answer:
      type: object
      required: [report, since, until, channel, total, columns, rows]
      properties:
        {report: *text, since: *time, until: *time, channel: *maybe_text, total: *count,
         columns: *texts, rows: *objects}
    gives: {text/csv: *text, application/xml: Xml}
  GET /prices:
    id: listPrices
    table: search
    only: [channel, filter, limit, cursor, slice]
    parameters: {at: *at}
    answer:
      type: object
      required: [total, release, next, channel, currency, prices]
      properties:
        total: *count
        release: *count
        next: *maybe_text
        channel: *text
        currency: *text
        prices:
          type: array
          items:
            type: object
            required: [source, id, price, regular_price]
            properties: {source: *text, id: *text, price: *money, regular_price: *money}
    errors: [410]
  GET /prices/summary:
    id: summarizePrices
    parameters:
      channel: {type: array, items: *name, maxItems: 1000, description: "Default: all."}
      at: *at
    answer:
      type: object
      required: [release, channels, warnings]
      properties:
        release: *count
        warnings: *texts
        channels:
          type: array
          items:
            type: object
            required: [channel, currency, count]
            properties:
              {channel: *text, currency: *text, count: *count, min: *money, max: *money,
               sum: *money, without_rate: *count}
    errors: [409]
  GET /prices/{source}/{id}:
    id: explainPrice
    parameters: {channel: *channel, at: *at}
    answer:
      type: object
      required: [source, id, channel, currency, sold, price, steps, rules]
      properties:
        {source: *text, id: *text, channel: *text, currency: *text, at: *time, sold: *boolean,
         price: *money, regular_price: *money, steps: *objects, rules: *objects}
  GET /jobs:
    id: listJobs
    parameters:
      limit: {<<: *count, maximum: 1000, description: "Jobs to list. Default: 20."}
    answer:
      type: object
      required: [targets, jobs]
      properties: {targets: *objects, jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}}
  GET /jobs/{job}: {id: getJob, answer: Job}
  POST /jobs/resend:
    id: resendPrices
    parameters: {channel: *channel}
    answer: {type: object, required: [targets], properties: {targets: {type: array}}}
    success: [202]
    errors: [409]

  GET /pricing: {id: getPricing, answer: Pricing}
  PUT /pricing:
    id: putPricing
    headers: [If-Match]
    body: {application/json: Pricing}
    answer: Pricing
    errors: *edit_errors
  GET /pricing/rules:
    id: listPriceRules
    answer:
      type: object
      required: [rules, etags]
      properties:
        rules: {type: array, items: {$ref: "#/components/schemas/PriceRule"}}
        etags: {type: object, additionalProperties: *text}
  POST /pricing/rules:
    id: addPriceRule
    body: {application/json: PriceRule}
    answer: PriceRule
    success: [201]
    errors: [409, 412]
  GET /pricing/rules/{id}:
    id: getPriceRule
    path: &rule_path
      id: {type: string, minLength: 1, description: The rule's id., examples: [summer]}
    answer: PriceRule
  PUT /pricing/rules/{id}:
    id: putPriceRule
    path: *rule_path
    headers: [If-Match, If-None-Match]
    body: {application/json: PriceRule}
    answer: PriceRule
    success: [200, 201]
    errors: *edit_errors
  PATCH /pricing/rules/{id}:
    id: patchPriceRule
    path: *rule_path
    headers: [If-Match]
    body:
      application/json: &rule_patch
        {type: object, description: A merge patch of the rule., examples: [{percent: "20"}]}
      application/merge-patch+json: *rule_patch
    answer: PriceRule
    errors: *edit_errors
  DELETE /pricing/rules/{id}:
    {id: deletePriceRule, path: *rule_path, headers: [If-Match], success: [204], errors: *edit_errors}
  GET /search/synonyms: {id: getSynonyms, answer: Synonyms}
  PUT /search/synonyms:
    id: putSynonyms
    headers: [If-Match]
    body: {application/json: Synonyms}
    answer: Synonyms
    errors: *edit_errors
  GET /search/rules:
    id: listSearchRules
    answer:
      type: object
      required: [rules, etags]
      properties:
        rules: {type: array, items: {$ref: "#/components/schemas/SearchRule"}}
        etags: {type: object, additionalProperties: *text}
  POST /search/rules:
    id: addSearchRule
    parameters: &rule_place
      before: {<<: *text, description: The id of the rule that this one is put in front of.}
    body: {application/json: SearchRule}
    answer: SearchRule
    success: [201]
    errors: [409]
  GET /search/rules/{id}: {id: getSearchRule, path: *rule_path, answer: SearchRule}
  PUT /search/rules/{id}:
    id: putSearchRule
    path: *rule_path
    parameters: *rule_place
    headers: [If-Match, If-None-Match]
    body: {application/json: SearchRule}
    answer: SearchRule
    success: [200, 201]
    errors: *edit_errors
  PATCH /search/rules/{id}:
    id: patchSearchRule
    path: *rule_path
    parameters: *rule_place
    headers: [If-Match]
    body:
      application/json: &search_rule_patch
        {type: object, description: A merge patch of the rule., examples: [{pin: acme/A1}]}
      application/merge-patch+json: *search_rule_patch
    answer: SearchRule
    errors: *edit_errors
  DELETE /search/rules/{id}:
    {id: deleteSearchRule, path: *rule_path, headers: [If-Match], success: [204], errors: *edit_errors}
  GET /audit:
    id: listAuditEntries
    parameters:
      before: {<<: *count, format: int32, description: Only entries below this number.}
      limit: {<<: *count, maximum: 1000, description: "Entries to list. Default: 50."}
    answer:
      type: object
      required: [entries]
      properties:
        entries:
          type: array
          items:
            type: object
            required: [number, at, who, catalog, action, outcome]
            properties:
              number: *count
              at: *time
              who: *text
              catalog: *maybe_text
              action: *text
              outcome: {type: string, enum: [done, held, failed]}
  GET /pricing/versions:
    id: listPricingVersions
    parameters:
      before: {<<: *count, format: int32, description: Only versions below this one.}
      limit: {<<: *count, maximum: 10000, description: "Versions to list. Default: 100."}
    answer:
      type: object
      required: [versions]
      properties: {versions: {type: array, items: {$ref: "#/components/schemas/PricingVersion"}}}
  GET /pricing/versions/{version}: {id: getPricingVersion, answer: PricingVersion}
  POST /pricing/versions/{version}/restore:
    {id: restorePricing, headers: [If-Match], answer: Pricing, errors: [409, 412]}
  POST /pricing/preview:
    id: previewPricing
    parameters:
      pricing: {$ref: "#/components/schemas/Pricing"}
      at: *at
      channels: {type: array, items: *name, maxItems: 1000, description: "Default: all."}
    answer:
      type: object
      required: [release, unchanged_channels, channels]
      properties: {release: *count, unchanged_channels: *count, channels: *objects}
    errors: [409]
  GET /popularity:
    id: getPopularity
    parameters:
      limit: &top_limit {<<: *count, maximum: 1000, description: How many offers and queries to list.}
    answer: Popularity
  POST /popularity/update:
    id: updatePopularity
    parameters:
      at: {<<: *moment, description: "The time to compute for, in UTC unless it has an offset."}
      limit: *top_limit
    answer: Popularity
  GET /pricing/rates: {id: getRates, answer: Rates}
  POST /pricing/rates/update: {id: updateRates, answer: Rates, errors: [409]}
  POST /pricing/rates/approve:
    id: approveRates
    parameters:
      currencies: {<<: *texts, maxItems: 200, description: The held rates to take.}
      all: {type: boolean, description: Take them all.}
    answer: Rates
    errors: [409]
  GET /pricing/fixed-prices:
    id: countFixedPrices
    answer: {type: object, properties: {channels: *objects}}
  POST /pricing/fixed-prices:
    id: loadFixedPrices
    parameters:
      channel: {<<: *channel, description: For rows that name none.}
      source: {<<: *name, description: For rows that name none.}
      encoding: {type: string, description: If the text is not UTF-8., examples: [windows-1252]}
      locale: {type: string, description: How numbers and dates are spelled., examples: [en-US]}
      replace: {type: boolean, description: The file's channels keep no other prices.}
      dry_run: *dry_run
    body:
      text/csv: {type: string, examples: ["channel,source,id,price\ndefault,acme,A1,84.00\n"]}
    answer:
      type: object
      required: [added, changed, unchanged, deleted, total, dry_run]
      properties:
        {added: *count, changed: *count, unchanged: *count, deleted: *count, total: *count,
         dry_run: *boolean, unknown_offers: *count, messages: {type: array}}
    errors: [409]
  DELETE /pricing/fixed-prices:
    id: clearFixedPrices
    parameters:
      channel: *channel
      all: {type: boolean, description: Those of every channel.}
    answer: {type: object, properties: {deleted: *count, total: *count}}
    errors: [409]
  GET /pricing/fixed-prices/export:
    {id: exportFixedPrices, parameters: {channel: *channel}, gives: {text/csv: *text}}

  POST /1/indexes/*/queries:
    id: algoliaQueries
    headers: [X-Algolia-API-Key]
    body:
      application/json:
        type: object
        required: [requests]
        properties:
          requests:
            type: array
            minItems: 1
            maxItems: 50
            items: {allOf: [{$ref: "#/components/schemas/AlgoliaQuery"}, {required: [indexName]}]}
          strategy: {type: string, enum: [none]}
        examples: [{requests: [{indexName: main, query: shirt, facets: [brand, price]}]}]
    errors: [404]
    answer:
      type: object
      required: [results]
      properties: {results: {type: array, items: {$ref: "#/components/schemas/AlgoliaResult"}}}
  POST /1/indexes/{index}/query:
    id: algoliaQuery
    headers: [X-Algolia-API-Key]
    body: {application/json: AlgoliaQuery}
    answer: AlgoliaResult
  POST /1/indexes/{index}/facets/{field}/query:
    id: algoliaFacetQuery
    headers: [X-Algolia-API-Key]
    body: {application/json: AlgoliaQuery}
    answer: AlgoliaResult

  GET /healthz:
    id: getHealth
    answer: {type: object, required: [status], properties: {status: *text}}
  GET /readyz:
    id: getReadiness
    answer:
      type: object
      required: [status]
      properties:
        status: *text
        settings_age_ms: {<<: *count, description: "On a replica, since its cluster confirmed them."}
  GET /metrics: {id: getMetrics, gives: {text/plain: *text}}
  GET /openapi.json: {id: getOpenApi, answer: {type: object, required: [openapi, info, paths]}}
  GET /: {id: getStorefront, gives: {text/html: *text}, success: [200, 304]}
  GET /admin: {id: getConsole, gives: {text/html: *text}, success: [200, 304]}
  GET /assets/{folder}/{file}:
    id: getAsset
    path:
      folder: {type: string, minLength: 1, examples: [shared]}
      file: {type: string, minLength: 1, examples: [base.css]}
    gives: {text/javascript: *text, text/css: *text, text/html: *text, image/svg+xml: *text}
    success: [200, 304]
  GET /v1/catalogs:
    id: listCatalogs
    answer:
      type: object
      required: [catalogs]
      properties:
        catalogs:
          type: array
          items:
            type: object
            required: [name, kind]
            properties: {name: *name, kind: {type: string, enum: [offers, records]}}
  GET /v1/keys:
    id: listKeys
    answer:
      type: object
      required: [current, keys]
      properties:
        current: {<<: *text, description: The id of the caller's key.}
        keys:
          type: array
          items:
            type: object
            required: [id, role]
            properties: &key
              id: *text
              role: &role {type: string, enum: [search, write, admin]}
              name: *maybe_text
              catalogs: &maybe_texts {type: [array, "null"], items: *text}
              channels: *maybe_texts
              sources: *maybe_texts
              filter: *maybe_text
              rate_limit: *maybe_text
              expires_at: *time
              created_at: *time
  POST /v1/keys:
    id: createKey
    required: [role]
    parameters:
      role: {<<: *role, description: What it may do.}
      name: {<<: *text, maxLength: 200, description: What it is for.}
      catalogs: &key_names
        {type: array, items: *name, minItems: 1, maxItems: 1000, description: "Default: all."}
      channels: {<<: *key_names, items: *text, description: "`*` is all. Default: the public ones."}
      sources: *key_names
      filter: {<<: *text, maxLength: 65536, description: A search key sees only what passes.}
      expires: {<<: *text, description: A length of time or a time., examples: [90d]}
      rate_limit: {<<: *text, description: The most requests., examples: [100/s]}
    success: [201]
    answer:
      type: object
      required: [id, role, key, warnings]
      properties: {<<: *key, key: *text, warnings: *texts}
  DELETE /v1/keys/{key}:
    id: revokeKey
    answer: {type: object, required: [id, revoked], properties: {id: *text, revoked: *boolean}}
  GET /v1:
    id: listRoutes
    answer:
      type: object
      required: [name, version, routes]
      properties:
        name: *text
        version: *text
        routes:
          type: array
          items: {type: object, properties: {method: *text, path: *text, summary: *text}}

document:
  openapi: "3.1.0"
  info:
    title: Aisle
    description: >-
      Search, offers and prices of product catalogs. Money is a decimal string. HEAD works wherever
      GET does. Offers are described as they are without a response version.
  paths: {}
  components:
    securitySchemes:
      key: {type: http, scheme: bearer, description: A key from `aisle keys create`.}
    parameters:
      format:
        name: format
        in: query
        description: The format of the answer and of errors. It wins over `Accept`.
        schema: {type: string, enum: [json, xml]}
      Aisle-Version:
        name: Aisle-Version
        in: header
        description: One of the catalog's `api.versions`, which it may require.
        schema: *text
      X-Algolia-API-Key:
        name: X-Algolia-API-Key
        in: header
        description: A key, or `public` for none. It may also be in the query string.
        schema: {type: string, examples: [public]}
      If-Match:
        name: If-Match
        in: header
        description: The ETag of what is changed, or `*` to overwrite it.
        schema: {type: string, examples: ["*"]}
      If-None-Match:
        name: If-None-Match
        in: header
        description: With `*`, only a new one is written.
        schema: *text
    responses:
      "400": {description: "A wrong or unknown parameter, or a malformed body.", content: *problem}
      "401": {description: "The key is missing, unknown, expired or revoked.", content: *problem}
      "403": {description: The key does not allow it., content: *problem}
      "404": {description: There is no such thing., content: *problem}
      "409": {description: The catalog's state does not allow it., content: *problem}
      "410": {description: The cursor or the response version has expired., content: *problem}
      "412": {description: The precondition does not hold., content: *problem}
      "413": {description: The request is past a limit., content: *problem}
      "414":
        description: >-
          The URL is over 64 KiB. The body is a Problem or, past 128 KiB, a line of HTML.
      "421": {description: The server is a replica; ask the primary., content: *problem}
      "428": {description: If-Match is missing., content: *problem}
      "429": {description: The key sends too much. Retry-After says how long to wait., content: *problem}
      "431": {description: The URL and the headers are over 128 KiB. The body is a line of HTML.}
      "500": {description: "The server failed, and its log says why.", content: *problem}
      "503": {description: The server is busy. Retry-After says for how long., content: *problem}
      AlgoliaError:
        description: An error, as Algolia's clients read it.
        content:
          application/json:
            schema:
              type: object
              required: [message, status]
              properties: {message: *text, status: *count}
    schemas:
      AlgoliaQuery:
        type: object
        description: Algolia's search parameters, of which these are the commonest.
        properties:
          indexName: {type: string, minLength: 1, maxLength: 512, examples: [main]}
          params: {type: string, description: Any of the parameters as a query string.}
          query: {type: string, maxLength: 1024, examples: [shirt]}
          page: *count
          hitsPerPage: {<<: *count, maximum: 1000}
          facets: {type: [array, string], items: *text}
          facetFilters: {type: [array, string], items: {type: [array, string], items: *text}}
          numericFilters: {type: [array, string], items: {type: [array, string], items: *text}}
          filters: {type: string, maxLength: 65536, examples: ["brand:Sony AND price <= 500"]}
          type: {type: string, enum: [default, facet]}
          facet: *text
          facetQuery: {type: string, maxLength: 1024}
      AlgoliaResult:
        type: object
        description: It has `hits` or, for the search of a facet's values, `facetHits`.
        required: [exhaustiveFacetsCount, processingTimeMS, release]
        properties:
          hits: {type: array, items: {type: object, required: [objectID]}}
          nbHits: *count
          page: *count
          nbPages: *count
          hitsPerPage: *count
          facets: {type: object, additionalProperties: {type: object, additionalProperties: *count}}
          facets_stats:
            type: object
            additionalProperties: {type: object, properties: {min: *number, max: *number}}
          facetHits:
            type: array
            items: {type: object, properties: {value: *text, highlighted: *text, count: *count}}
          exhaustiveFacetsCount: *boolean
          processingTimeMS: *count
          release: *count
          warnings: *texts
      EventBatch:
        type: object
        required: [events]
        additionalProperties: false
        properties:
          events:
            type: array
            items:
              description: >-
                One with a fault is listed under `errors`. It has `id` and `type` (search, view,
                click, click_out or purchase), and may have `time`, `visitor`, `channel`, `query`,
                `results`, `search_id`, `source`, `offer`, `product`, `position`, `quantity`,
                `amount` and `currency`.
              examples: [{id: e1, type: click, source: acme, offer: A1}]
      Problem:
        type: object
        description: RFC 9457.
        required: [type, title, status, detail]
        properties: {type: *text, title: *text, status: {type: integer}, detail: *text, parameter: *text}
      Xml:
        description: >-
          The JSON as elements under <response> or <problem>. An array has an <item> for each value,
          null is nil="true", and a member whose name is no plain one is <entry key="NAME">.
      Money: {type: [string, "null"], pattern: '^-?[0-9]+(\.[0-9]+)?$', examples: ["19.99"]}
      Category:
        type: object
        required: [name, slug, path, breadcrumbs, page, count, price_range, brands]
        properties:
          name: *text
          slug: *text
          path: *text
          breadcrumbs:
            type: array
            description: From the root to this category.
            items: {type: object, required: [name, slug], properties: {name: *text, slug: *text}}
          page: {type: [object, "null"], required: [slug, title], properties: {slug: *text, title: *text}}
          count: {<<: *count, description: Its products and those below it.}
          price_range: *range
          brands:
            type: array
            items: {type: object, required: [value, count], properties: {value: *text, count: *count}}
          children: {<<: *categories, description: Left out where `depth` cuts some off.}
      Page:
        type: object
        required: [title]
        examples: [{title: Sale, status: published, body: "# Sale", search: {sort: "price:asc"}}]
        properties:
          slug: *name
          title: {type: string, minLength: 1, maxLength: 500}
          status: {type: string, enum: [draft, published], default: draft}
          category: {<<: *maybe_text, description: The path that it is attached to.}
          brand: {<<: *maybe_text, description: The brand that it is attached to.}
          seo:
            type: object
            properties:
              {title: *maybe_text, description: *maybe_text, canonical: *maybe_text, image: *maybe_text,
               noindex: *boolean}
          search:
            type: [object, "null"]
            description: >-
              Any of q, match, filter, sort, facets, facet_limit, variants, group and limit, as a
              search takes them.
          body: {type: string, maxLength: 131072, description: CommonMark.}
          html: {type: string, readOnly: true, description: "The body, with no raw HTML or script."}
          category_slug: {<<: *maybe_text, readOnly: true}
          created_at: {<<: *time, readOnly: true}
          updated_at: {<<: *time, readOnly: true}
          warnings: {<<: *texts, readOnly: true}
      PriceRange: {type: object, required: [min, max], properties: {min: *money, max: *money}}
      Offer:
        type: object
        description: A field without a value is left out, as is one that the view does not have.
        required: [source, id]
        properties:
          source: *text
          id: *text
          group_id: *text
          title: *text
          description: *text
          brand: *text
          categories: *texts
          price: *money
          regular_price: *money
          discount_percent: *money
          currency: *maybe_text
          sale_price: *money
          sale_starts: *moment
          sale_ends: *moment
          availability: *availability
          stock: {type: integer}
          stock_by_location: {type: object, additionalProperties: {type: integer}}
          sku: *text
          gtin: *text
          mpn: *text
          link: *text
          images: *texts
          related:
            type: array
            items: {type: [string, object]}
            description: Ids, or with expand=related the offers themselves.
          popularity: *number
          updated_at: *moment
          attributes: {type: object, additionalProperties: {type: [string, array], items: *text}}
      Record:
        type: object
        description: >-
          What a catalog of records has in place of offers. Money is a decimal string, and a time is
          in UTC.
        examples: [{source: pay, id: T1, amount: "12.50", currency: EUR, created_at: "2027-06-01T10:00:00Z"}]
        required: [source, id]
        properties: {source: *text, id: *text, distance_km: *number, highlight: *object, explain: *object}
        additionalProperties:
          {type: [string, number, boolean, array], items: {type: [string, number, boolean]}}
      OfferOrRecord:
        anyOf: [{$ref: "#/components/schemas/Offer"}, {$ref: "#/components/schemas/Record"}]
      OfferInput:
        type: object
        description: >-
          Read like a record of a JSON feed, so any other member is an attribute, as all are in a
          catalog of records. In a patch, null removes a field.
        examples: [{title: Mug, price: "7.50", currency: EUR, color: Blue}]
        properties:
          title: *text
          group_id: *maybe_text
          description: *maybe_text
          brand: *maybe_text
          categories: {type: [array, "null"], items: *text}
          price: &written_price {type: [string, number, "null"]}
          sale_price: *written_price
          currency: *maybe_text
          availability: *availability
          stock: {type: [integer, "null"]}
          gtin: *maybe_text
          images: {type: [array, "null"], items: *text}
          attributes: {type: [object, "null"]}
      Hit:
        allOf:
          - $ref: "#/components/schemas/Offer"
          - type: object
            required: [product, offers, price_range]
            properties:
              product: *text
              offers: *count
              price_range: *range
              distance_km: *number
              pinned: *boolean
              highlight: *object
              explain: {type: object, properties: {score: *number, words: *objects, factors: *objects}}
              variants:
                type: object
                additionalProperties:
                  type: array
                  items: {type: object, properties: {value: *text, availability: *availability}}
      SearchResult:
        type: object
        required: [total, release, next, degraded, hits, facets, took_ms]
        properties:
          total: *count
          release: *count
          next: *maybe_text
          degraded: *boolean
          exact: &exact
            type: boolean
            description: >-
              Only there, and false, if a cluster could not settle a facet: a value may be missing,
              or a count too low. Totals are always exact.
          relaxed: &relaxed
            {type: object, required: [q, reason], properties: {q: *text, reason: *text, steps: *texts}}
          hits:
            type: array
            items: {anyOf: [{$ref: "#/components/schemas/Hit"}, {$ref: "#/components/schemas/Record"}]}
          facets:
            type: object
            additionalProperties:
              oneOf:
                - *range
                - type: array
                  items:
                    {type: object, required: [value, count], properties: {value: *text, count: *count}}
          rules: *texts
          rewritten: *text
          redirect: *text
          warnings: *texts
          took_ms: *number
      Rows:
        type: object
        required: [columns, rows]
        properties:
          release: *count
          total: {<<: *count, description: The offers or records that matched.}
          buckets: {<<: *count, description: "The rows that there are, before `limit`."}
          columns: *texts
          rows:
            type: array
            description: Counts are integers, and every other figure is a decimal string.
            items: {type: object, additionalProperties: {type: [string, integer, "null"]}}
          warnings: *texts
          took_ms: *number
      Suggestion:
        type: object
        required: [value, count, highlight]
        properties: {value: *text, count: *count, highlight: *text}
      Suggestions:
        type: object
        required: [release, corrected, completions, popular, brands, categories]
        properties:
          {release: *count, corrected: *boolean, completions: *values, popular: *values,
           brands: *values, categories: *values, exact: *exact, warnings: *texts, took_ms: *number}
      FacetValues:
        type: object
        required: [field, release, corrected, values]
        properties:
          {field: *text, release: *count, relaxed: *relaxed, corrected: *boolean, values: *values,
           exact: *exact, rules: *texts, rewritten: *text, redirect: *text, warnings: *texts,
           took_ms: *number}
      Lookup:
        type: object
        required: [release, offers, missing]
        properties:
          release: *count
          offers:
            type: array
            items:
              allOf:
                - $ref: "#/components/schemas/OfferOrRecord"
                - {type: object, required: [asked], properties: {asked: *text}}
          missing: *texts
          truncated: {<<: *texts, description: The GTINs with more offers than `limit`.}
      Write:
        type: object
        required: [source, id, result]
        properties:
          {source: *text, id: *text, result: {type: string, enum: [created, updated, deleted, stale]}}
      Source:
        type: object
        required: [source, status]
        properties:
          {source: *text, role: *text, status: *text, offers: *count, from: *texts,
           schedule: *maybe_text, imported_at: *time, checked_at: *time, expires_at: *time,
           error: *maybe_text, snapshot: *text, held_at: *time}
      Sources:
        {type: object, required: [release, sources], properties: {release: *maybe_count, sources: *sources}}
      SourceChanges:
        type: object
        properties:
          release: *maybe_count
          dry_run: *boolean
          sources:
            type: array
            items:
              type: object
              required: [source, status]
              properties:
                {source: *text, status: *text, offers: *count, added: *count, changed: *count,
                 removed: *count, rejected: *count, hidden: *count, warnings: *count, error: *text}
      Job:
        type: object
        required: [id, state]
        properties:
          {id: *count, state: *text, retry_at: *time, created_at: *time, finished_at: *time}
      PriceRule:
        type: object
        required: [type]
        additionalProperties: false
        examples: [{id: summer, type: discount, percent: "15", match: {brand: [Sony]}}]
        properties:
          id: {type: [string, number], description: "Required, unless the path has it."}
          type: {type: string, enum: [deny, allow, price, markup, tax, discount]}
          description: &note {type: [string, number, "null"]}
          channels: {type: [array, string, number], items: {type: [string, number]}}
          match: *object
          percent: &setting {type: [string, number, "null"]}
          amount: *setting
          discountable: &choice {type: [boolean, "null"]}
          priority: {type: [integer, "null"], minimum: -1000000000, maximum: 1000000000}
          starts: *maybe_text
          ends: *maybe_text
      Pricing:
        type: object
        additionalProperties: false
        properties:
          rates:
            type: [object, "null"]
            required: [base]
            additionalProperties: false
            properties:
              base: {type: string, examples: [EUR]}
              values: {type: [object, "null"], additionalProperties: *decimal}
              fetch: &applied {readOnly: true, description: Only `aisle apply` sets it.}
          feed_tax_channel: {type: [string, number, object, "null"]}
          channels:
            type: [object, "null"]
            propertyNames: *name
            additionalProperties:
              type: object
              additionalProperties: false
              properties:
                currency: {type: [string, "null"], examples: [EUR]}
                decimals: {type: [integer, "null"], minimum: 0, maximum: 4}
                public: *choice
                tax_included: *choice
                time_zone: {type: [string, "null"], examples: [Europe/Berlin]}
                ending:
                  {type: [object, "null"], required: [step], properties: {step: *decimal, remainder: *setting}}
                min_price: *setting
                extends: *note
                deliver: *applied
          rules: {type: [array, "null"], items: {$ref: "#/components/schemas/PriceRule"}}
      Synonyms:
        type: object
        required: [synonyms]
        additionalProperties: false
        examples: [{synonyms: [[sofa, couch], {from: tee, to: t shirt}]}]
        properties:
          synonyms: {type: array, items: {type: [array, object, string]}}
      SearchRule:
        type: object
        additionalProperties: false
        examples: [{id: summer, query: tv, pin: [acme/A1]}]
        properties:
          id: {type: [string, number], description: "Required, unless the path has it."}
          description: *note
          query: {type: [string, number, array, object]}
          category: {type: [string, number, array]}
          channels: {type: [string, number, array]}
          starts: *maybe_text
          ends: *maybe_text
          rewrite: *note
          replace_words: *note
          remove_words: *choice
          filter: *maybe_text
          hide: {type: [string, array, "null"]}
          pin: &targets {type: [string, array, object, "null"]}
          boost: *targets
          bury: *targets
          redirect: {<<: *maybe_text, description: A path or an http or https URL.}
      PricingVersion:
        type: object
        required: [version]
        properties: {version: *count, author: *text, pricing: {$ref: "#/components/schemas/Pricing"}}
      Popularity:
        type: object
        required: [enabled, version, offers, queries, settings, top_offers, top_queries]
        properties:
          {enabled: *boolean, version: *count, changed: *boolean, computed_for: *time, checked_at: *time,
           offers: *count, queries: *count, settings: *object, error: *maybe_text,
           top_offers: *objects, top_queries: *objects}
      Rates:
        type: object
        required: [base, held, rates]
        properties:
          {base: *maybe_text, date: *maybe_text, checked_at: *time, error: *maybe_text, held: *count,
           changed: *count, rates: *objects}
