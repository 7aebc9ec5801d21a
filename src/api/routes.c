#include "api/routes.h"

#include "api/admin_routes.h"
#include "api/aggregate_route.h"
#include "api/algolia_routes.h"
#include "api/clearance.h"
#include "api/event_routes.h"
#include "api/job_routes.h"
#include "api/key_routes.h"
#include "api/letter_routes.h"
#include "api/metrics.h"
#include "api/navigation_routes.h"
#include "api/openapi.h"
#include "api/popularity_routes.h"
#include "api/price_routes.h"
#include "api/pricing_routes.h"
#include "api/readiness.h"
#include "api/release_routes.h"
#include "api/search_settings_routes.h"
#include "api/upload_routes.h"
#include "api/web_routes.h"
#include "api/write_routes.h"
#include "base/json_writer.h"

#define CATALOG "/v1/catalogs/{catalog}"
#define LETTERS CATALOG "/sources/{source}/dead-letters"

static status answer_index(http_reply *reply, const route_call *call, error *err)
{
    buffer *out = &reply->body;

    (void)call;
    (void)err;
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "name");
    json_write_string(out, SLICE("aisle"));
    JSON_WRITE_KEY(out, "version");
    json_write_string(out, SLICE(AISLE_VERSION));
    JSON_WRITE_KEY(out, "routes");
    json_write_open(out, '[');
    for (const route *listed = routes; listed->method != NULL; listed++) {
        json_write_open(out, '{');
        JSON_WRITE_KEY(out, "method");
        json_write_string(out, slice_of(listed->method));
        JSON_WRITE_KEY(out, "path");
        json_write_string(out, slice_of(listed->path));
        JSON_WRITE_KEY(out, "summary");
        json_write_string(out, slice_of(listed->summary));
        json_write_close(out, '}');
    }
    json_write_close(out, ']');
    json_write_close(out, '}');
    return STATUS_OK;
}

static status answer_health(http_reply *reply, const route_call *call, error *err)
{
    (void)call;
    (void)err;
    buffer_append(&reply->body, SLICE("{\"status\":\"ok\"}"));
    return STATUS_OK;
}

static status answer_search(http_reply *reply, const route_call *call, error *err)
{
    return search_run(&reply->body, call->backend->service, &call->request, err);
}

static status answer_searches(http_reply *reply, const route_call *call, error *err)
{
    return search_run_many(&reply->body, call->backend->service, &call->request, err);
}

static status answer_suggest(http_reply *reply, const route_call *call, error *err)
{
    return search_suggest(&reply->body, call->backend->service, &call->request, err);
}

static status answer_facet(http_reply *reply, const route_call *call, error *err)
{
    return search_facet_values(&reply->body, call->backend->service, &call->request,
                               call->placeholders[1], err);
}

static status answer_offer(http_reply *reply, const route_call *call, error *err)
{
    return search_get_offer(&reply->body, call->backend->service, &call->request,
                            call->placeholders[1], call->placeholders[2], err);
}

static status answer_lookup(http_reply *reply, const route_call *call, error *err)
{
    return search_look_up(&reply->body, call->backend->service, &call->request, err);
}

static status answer_product(http_reply *reply, const route_call *call, error *err)
{
    return search_get_product(&reply->body, call->backend->service, &call->request,
                              call->placeholders[1], err);
}

static status answer_plugins(http_reply *reply, const route_call *call, error *err)
{
    json_object *report;
    status result = search_report_plugins(&report, call->backend->service, &call->request, err);

    return http_reply_json(reply, result, report);
}

const route routes[] = {
    {"GET", CATALOG "/search", "Search, with the parameters in the query string", answer_search,
     ACCESS_SHOPPER, .may_degrade = true, .read = READ_SEARCH},
    {"POST", CATALOG "/search", "Search, with the parameters as a JSON object", answer_search,
     ACCESS_SHOPPER, .may_degrade = true, .read = READ_SEARCH},
    {"POST", CATALOG "/multi-search", "Several searches on one release", answer_searches,
     ACCESS_SHOPPER, .may_degrade = true, .read = READ_SEARCHES},
    {"GET", CATALOG "/suggest", "Completions, popular queries, brands and categories",
     answer_suggest, .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"POST", CATALOG "/suggest", "The same, with the parameters as a JSON object", answer_suggest,
     .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"GET", CATALOG "/facets/{field}", "Search within a facet's values", answer_facet,
     .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"POST", CATALOG "/facets/{field}", "The same, with the parameters as a JSON object",
     answer_facet, .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"GET", CATALOG "/offers", "Many offers by id or GTIN", answer_lookup, .access = ACCESS_SHOPPER,
     .read = READ_OTHER},
    {"POST", CATALOG "/offers/lookup", "Many offers, with the parameters as a JSON object",
     answer_lookup, .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"GET", CATALOG "/offers/{source}/{id}", "One offer", answer_offer, .access = ACCESS_SHOPPER,
     .read = READ_OTHER},
    {"PUT", CATALOG "/offers/{source}/{id}", "Add or replace an offer", answer_put_offer,
     ACCESS_WRITE, .has_own_body = true},
    {"PATCH", CATALOG "/offers/{source}/{id}", "Change an offer by a merge patch",
     answer_patch_offer, ACCESS_WRITE, .has_own_body = true},
    {"DELETE", CATALOG "/offers/{source}/{id}", "Delete an offer", answer_delete_offer,
     .access = ACCESS_WRITE},
    {"POST", CATALOG "/offers/bulk", "Many such writes, as JSON Lines", answer_bulk, ACCESS_WRITE,
     .has_own_body = true, .is_bulk = true},
    {"GET", CATALOG "/products/{product}", "A product's offers, cheapest first", answer_product,
     .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"POST", CATALOG "/aggregate", "Exact counts, sums and ratios, by group", answer_aggregate,
     ACCESS_ADMIN, .lane = LANE_EXPORT, .changes_nothing = true, .has_rows = true},
    {"POST", CATALOG "/events", "Add searches, views, clicks and purchases", answer_events,
     ACCESS_SHOPPER, .has_own_body = true, .is_bulk = true, .lane = LANE_WRITE, .is_beacon = true},
    {"GET", CATALOG "/reports/{name}", "A report on the events", answer_event_report, ACCESS_ADMIN,
     .lane = LANE_EXPORT, .has_rows = true},
    {"GET", CATALOG "/categories", "The category tree, with counts, brands and prices",
     answer_categories, .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"GET", CATALOG "/categories/{slug}", "One category, with its children and its page",
     answer_category, .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"GET", CATALOG "/channels", "The channels that the caller may use", answer_channels,
     .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"GET", CATALOG "/pages", "The pages; with an admin key, drafts too", answer_pages,
     .access = ACCESS_SHOPPER, .read = READ_OTHER},
    {"GET", CATALOG "/pages/{slug}", "A page, with its products", answer_page, ACCESS_SHOPPER,
     .may_degrade = true, .read = READ_OTHER},
    {"PUT", CATALOG "/pages/{slug}", "Add or replace a page", answer_put_page, ACCESS_ADMIN,
     .has_own_body = true},
    {"PATCH", CATALOG "/pages/{slug}", "Change a page by a merge patch", answer_patch_page,
     ACCESS_ADMIN, .has_own_body = true},
    {"DELETE", CATALOG "/pages/{slug}", "Delete a page", answer_delete_page,
     .access = ACCESS_ADMIN},
    {"POST", CATALOG "/pages/{slug}/preview", "A page as it would be, without saving it",
     answer_page_preview, ACCESS_ADMIN, .has_own_body = true, .changes_nothing = true},
    {"GET", CATALOG "/search/synonyms", "The synonyms", answer_synonyms, .access = ACCESS_ADMIN},
    {"PUT", CATALOG "/search/synonyms", "Replace them", answer_put_synonyms, ACCESS_ADMIN,
     .has_own_body = true, .is_bulk = true},
    {"GET", CATALOG "/search/rules", "The search rules", answer_search_rules,
     .access = ACCESS_ADMIN},
    {"POST", CATALOG "/search/rules", "Add a search rule", answer_add_search_rule, ACCESS_ADMIN,
     .has_own_body = true},
    {"GET", CATALOG "/search/rules/{id}", "One search rule", answer_search_rule,
     .access = ACCESS_ADMIN},
    {"PUT", CATALOG "/search/rules/{id}", "Add or replace a search rule", answer_put_search_rule,
     ACCESS_ADMIN, .has_own_body = true},
    {"PATCH", CATALOG "/search/rules/{id}", "Change a search rule by a merge patch",
     answer_patch_search_rule, ACCESS_ADMIN, .has_own_body = true},
    {"DELETE", CATALOG "/search/rules/{id}", "Delete a search rule", answer_delete_search_rule,
     .access = ACCESS_ADMIN},
    {"GET", CATALOG "/status", "The catalog's state", answer_status, .access = ACCESS_ADMIN},
    {"GET", CATALOG "/traffic", "The last hour of shoppers' reads, by the minute", answer_traffic,
     .access = ACCESS_ADMIN},
    {"GET", CATALOG "/config", "The configuration", answer_config, .access = ACCESS_ADMIN},
    {"GET", CATALOG "/audit", "Who changed what, and when", answer_audit, .access = ACCESS_ADMIN},
    {"GET", CATALOG "/plugins", "Each search plugin's calls, failures and last error",
     answer_plugins, .access = ACCESS_ADMIN},
    {"POST", CATALOG "/reindex", "Build the index again", answer_reindex, ACCESS_ADMIN,
     .is_slow = true},
    {"GET", CATALOG "/sources", "Each source's state", answer_sources, .access = ACCESS_ADMIN},
    {"GET", CATALOG "/sources/{source}", "A source's review", answer_review,
     .access = ACCESS_ADMIN},
    {"DELETE", CATALOG "/sources/{source}", "Retire a source", answer_remove_source, ACCESS_ADMIN,
     .is_slow = true},
    {"GET", CATALOG "/sources/{source}/rejected", "Its rejected rows, as CSV", answer_rejected_rows,
     .access = ACCESS_ADMIN},
    {"POST", CATALOG "/sources/{source}/import", "Import its configured feed now", answer_import,
     ACCESS_ADMIN, .is_slow = true},
    {"POST", CATALOG "/sources/{source}/upload", "Import the body as its feed", answer_upload,
     ACCESS_ADMIN, .is_slow = true, .has_own_body = true, .is_upload = true},
    {"POST", CATALOG "/sources/{source}/preview", "How the body would be read as its feed",
     answer_upload_preview, ACCESS_ADMIN, .is_slow = true, .has_own_body = true, .is_upload = true,
     .changes_nothing = true},
    {"POST", CATALOG "/sources/{source}/approve", "Release its held snapshot", answer_approve,
     ACCESS_ADMIN, .is_slow = true},
    {"POST", CATALOG "/sources/{source}/reject", "Discard its held snapshot", answer_reject,
     ACCESS_ADMIN, .is_slow = true},
    {"GET", LETTERS, "What a live source could not read", answer_letters, .access = ACCESS_ADMIN},
    {"DELETE", LETTERS, "Discard them all", answer_discard_letters, .access = ACCESS_ADMIN},
    {"POST", LETTERS "/replay", "Read them all again", answer_replay_letters, ACCESS_ADMIN,
     .is_slow = true},
    {"GET", LETTERS "/{number}", "One, with all of its message", answer_letters,
     .access = ACCESS_ADMIN},
    {"DELETE", LETTERS "/{number}", "Discard it", answer_discard_letters, .access = ACCESS_ADMIN},
    {"POST", LETTERS "/{number}/replay", "Read it again", answer_replay_letters, ACCESS_ADMIN,
     .is_slow = true},
    {"GET", CATALOG "/releases", "The releases that are kept", answer_releases,
     .access = ACCESS_ADMIN},
    {"POST", CATALOG "/releases/rollback", "Go back to an earlier release", answer_rollback,
     ACCESS_ADMIN, .is_slow = true},
    {"GET", CATALOG "/prices", "A channel's prices, page by page", answer_prices, ACCESS_ADMIN,
     .lane = LANE_EXPORT},
    {"GET", CATALOG "/prices/summary", "Each channel's count, range and sum", answer_price_summary,
     ACCESS_ADMIN, .is_slow = true},
    {"GET", CATALOG "/prices/{source}/{id}", "How an offer gets its price", answer_explanation,
     .access = ACCESS_ADMIN},
    {"GET", CATALOG "/jobs", "Each delivery target's state, and the latest jobs", answer_jobs,
     .access = ACCESS_ADMIN},
    {"GET", CATALOG "/jobs/{job}", "A job's tasks", answer_job, .access = ACCESS_ADMIN},
    {"POST", CATALOG "/jobs/resend", "Send every price again", answer_resend,
     .access = ACCESS_ADMIN},
    {"GET", CATALOG "/popularity", "The scores from events, and the top offers and queries",
     answer_popularity, ACCESS_ADMIN, .is_slow = true},
    {"POST", CATALOG "/popularity/update", "Compute those scores now", answer_update_popularity,
     ACCESS_ADMIN, .is_slow = true},
    {"GET", CATALOG "/pricing", "The rates, channels and rules", answer_pricing,
     .access = ACCESS_ADMIN},
    {"PUT", CATALOG "/pricing", "Replace them", answer_put_pricing, ACCESS_ADMIN,
     .has_own_body = true, .is_bulk = true},
    {"GET", CATALOG "/pricing/rules", "The price rules", answer_rules, .access = ACCESS_ADMIN},
    {"POST", CATALOG "/pricing/rules", "Add a rule", answer_add_rule, ACCESS_ADMIN,
     .has_own_body = true},
    {"GET", CATALOG "/pricing/rules/{id}", "One rule", answer_rule, .access = ACCESS_ADMIN},
    {"PUT", CATALOG "/pricing/rules/{id}", "Add or replace a rule", answer_put_rule, ACCESS_ADMIN,
     .has_own_body = true},
    {"PATCH", CATALOG "/pricing/rules/{id}", "Change a rule by a merge patch", answer_patch_rule,
     ACCESS_ADMIN, .has_own_body = true},
    {"DELETE", CATALOG "/pricing/rules/{id}", "Delete a rule", answer_delete_rule,
     .access = ACCESS_ADMIN},
    {"GET", CATALOG "/pricing/versions", "Who changed the pricing, and when", answer_versions,
     .access = ACCESS_ADMIN},
    {"GET", CATALOG "/pricing/versions/{version}", "One version", answer_version,
     .access = ACCESS_ADMIN},
    {"POST", CATALOG "/pricing/versions/{version}/restore", "Go back to its rules", answer_restore,
     .access = ACCESS_ADMIN},
    {"POST", CATALOG "/pricing/preview", "What a change would do to the prices", answer_preview,
     ACCESS_ADMIN, .is_slow = true, .is_bulk = true, .changes_nothing = true},
    {"GET", CATALOG "/pricing/rates", "The exchange rates", answer_rates, .access = ACCESS_ADMIN},
    {"POST", CATALOG "/pricing/rates/update", "Fetch the configured rates now", answer_update_rates,
     ACCESS_ADMIN, .is_slow = true},
    {"POST", CATALOG "/pricing/rates/approve", "Take held rates", answer_approve_rates,
     ACCESS_ADMIN, .is_slow = true},
    {"GET", CATALOG "/pricing/fixed-prices", "Each channel's count of fixed prices",
     answer_fixed_prices, .access = ACCESS_ADMIN},
    {"POST", CATALOG "/pricing/fixed-prices", "Load fixed prices from CSV",
     answer_load_fixed_prices, ACCESS_ADMIN, .is_slow = true, .has_own_body = true,
     .is_bulk = true},
    {"DELETE", CATALOG "/pricing/fixed-prices", "Clear fixed prices", answer_clear_fixed_prices,
     ACCESS_ADMIN, .is_slow = true},
    {"GET", CATALOG "/pricing/fixed-prices/export", "The fixed prices, as CSV",
     answer_export_fixed_prices, ACCESS_ADMIN, .is_slow = true},
    {"POST", "/1/indexes/*/queries", "Searches in Algolia's protocol, for InstantSearch",
     answer_algolia_queries, ACCESS_SHOPPER, .has_own_body = true, .may_degrade = true,
     .speaks_algolia = true},
    {"POST", "/1/indexes/{index}/query", "One such search", answer_algolia_query, ACCESS_SHOPPER,
     .has_own_body = true, .may_degrade = true, .speaks_algolia = true},
    {"POST", "/1/indexes/{index}/facets/{field}/query", "One such search of a facet's values",
     answer_algolia_query, ACCESS_SHOPPER, .has_own_body = true, .speaks_algolia = true},
    {"GET", "/healthz", "Whether the server is up", answer_health, .access = ACCESS_ANYONE},
    {"GET", "/readyz", "Whether it should be sent requests", answer_readiness,
     .access = ACCESS_ANYONE},
    {"GET", "/metrics", "Counts for Prometheus", answer_metrics, .access = ACCESS_ANYONE},
    {"GET", "/openapi.json", "Every route, in OpenAPI 3.1", answer_openapi,
     .access = ACCESS_ANYONE},
    {"GET", "/v1", "This list", answer_index, .access = ACCESS_ANYONE},
    {"GET", "/v1/catalogs", "The catalogs that the key opens", answer_catalogs, ACCESS_ADMIN,
     .is_for_any_catalog = true},
    {"GET", "/v1/keys", "The keys that are no wider than the caller's", answer_keys, ACCESS_ADMIN,
     .is_for_any_catalog = true},
    {"POST", "/v1/keys", "Make such a key", answer_create_key, ACCESS_ADMIN,
     .is_for_any_catalog = true},
    {"DELETE", "/v1/keys/{key}", "Revoke one", answer_revoke_key, ACCESS_ADMIN,
     .is_for_any_catalog = true},
    {"GET", "/", "The storefront", answer_storefront, ACCESS_ANYONE, .is_file = true},
    {"GET", "/admin", "The console", answer_console, ACCESS_ANYONE, .is_file = true},
    {"GET", "/assets/{folder}/{file}", "A part of those two", answer_asset, ACCESS_ANYONE,
     .is_file = true},
    {0},
};
