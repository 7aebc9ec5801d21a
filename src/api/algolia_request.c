#include "api/algolia_request.h"

#include "algolia/index_name.h"
#include "api/parameters.h"
#include "base/json_texts.h"
#include "jobs/catalog_finder.h"
#include "search/parameter.h"
#include "search/search_request.h"

#define KEY_NAME "x-algolia-api-key"

/* The clients cannot be made without a key, so this one stands for none. */
#define NO_KEY "public"

static status read_key(route_call *call, slice query_string, arena *pool, error *err)
{
    slice key = http_request_header(call->http, KEY_NAME);
    json_object *given;
    status result = parameters_read(&given, query_string, SLICE(""), pool, err);

    json_object_object_foreach (given, name, value) {
        const slice usual_start = SLICE("x-algolia-");

        if (slice_is_ignoring_case(slice_of(name), KEY_NAME))
            key = json_slice(value);
        else if (!slice_is_ignoring_case(slice_first(slice_of(name), usual_start.length),
                                         usual_start.data))
            result = error_set(err, STATUS_INVALID,
                               "the URL takes no parameter \"%.*s\"; put a query's in the body",
                               SLICE_ARGUMENTS(slice_excerpt(slice_of(name))));
    }
    if (key.length > 0 && !slice_is(key, NO_KEY))
        call->authorization = slice_of(arena_printf(pool, "Bearer %.*s", SLICE_ARGUMENTS(key)));
    json_object_put(given);
    return result;
}

/* Older clients send a query's parameters in `params`, as a query string. */
static status lift_params(json_object *query, arena *pool, error *err)
{
    json_object *params = json_member(query, "params");
    json_object *lifted = NULL;
    status result = STATUS_OK;

    if (json_object_is_type(params, json_type_string))
        result = parameters_read(&lifted, json_slice(params), SLICE(""), pool, err);
    else if (json_object_is_type(params, json_type_object))
        lifted = json_object_get(params);
    else if (params != NULL)
        return error_set(err, STATUS_INVALID, "params is text, such as \"query=shoes&page=1\"");
    json_object_object_del(query, "params");
    if (lifted == NULL)
        return result;
    json_object_object_foreach (lifted, name, value) {
        if (json_member(query, name) == NULL)
            json_object_object_add(query, name, json_object_get(value));
    }
    json_object_put(lifted);
    return result;
}

static status check_query(json_object *query, arena *pool, error *err)
{
    slice index = json_slice(json_member(query, "indexName"));

    if (!json_object_is_type(json_member(query, "indexName"), json_type_string) ||
        index.length == 0 || index.length > INDEX_NAME_MAX_BYTES)
        return error_set(err, STATUS_INVALID,
                         "a query needs an indexName of at most %d bytes, as in {\"indexName\": "
                         "\"main\", \"query\": \"shoes\"}",
                         INDEX_NAME_MAX_BYTES);
    return lift_params(query, pool, err);
}

static status take_batch(json_object *queries, json_object *body, error *err)
{
    static const search_parameter known[] = {{.name = "requests"}, {.name = "strategy"}, {0}};
    json_object *listed = json_member(body, "requests");
    json_object *strategy = json_member(body, "strategy");

    if (parameters_check(body, known, err) != STATUS_OK)
        return STATUS_INVALID;
    if (strategy != NULL && !slice_is(json_slice(strategy), "none"))
        return error_set(err, STATUS_INVALID, "Aisle answers every query; leave out strategy");
    if (!json_object_is_type(listed, json_type_array) || json_length(listed) == 0 ||
        json_length(listed) > MOST_SEARCHES)
        return error_set(err, STATUS_INVALID,
                         "requests is a list of 1 to %d queries, as in {\"requests\": "
                         "[{\"indexName\": \"main\", \"query\": \"shoes\"}]}",
                         MOST_SEARCHES);
    for (size_t i = 0; i < json_length(listed); i++)
        json_object_array_add(queries, json_object_get(json_object_array_get_idx(listed, i)));
    return STATUS_OK;
}

/* The path names the index, and perhaps a facet. */
static void take_single(json_object *queries, json_object *body, const slice *placeholders)
{
    json_set_slice(body, "indexName", placeholders[0]);
    json_set_string(body, "type", placeholders[1].length > 0 ? "facet" : NULL);
    if (placeholders[1].length > 0)
        json_set_slice(body, "facet", placeholders[1]);
    json_object_array_add(queries, json_object_get(body));
}

static status read_queries(json_object *queries, const route_call *call, arena *pool, error *err)
{
    bool is_batch = call->placeholders[0].length == 0;
    json_object *body;
    status result = parameters_read(&body, SLICE(""), call->http->body, pool, err);

    if (result == STATUS_OK && is_batch)
        result = take_batch(queries, body, err);
    else if (result == STATUS_OK)
        take_single(queries, body, call->placeholders);
    json_object_put(body);
    for (size_t i = 0; result == STATUS_OK && i < json_length(queries); i++) {
        result = check_query(json_object_array_get_idx(queries, i), pool, err);
        if (result != STATUS_OK && is_batch)
            error_prefix(err, "requests[%zu]: ", i);
    }
    return result;
}

static void note_catalog(void *names, const char *name)
{
    json_object_array_add(names, json_object_new_string(name));
}

static status list_catalogs(slice_list *out, const backend *from, arena *pool, error *err)
{
    json_object *names = json_object_new_array();
    catalog_finder finder = {0};
    status result = catalog_finder_look(&finder, from->data_folder, note_catalog, names, err);

    *out = json_copy_texts(names, pool);
    catalog_finder_close(&finder);
    json_object_put(names);
    return result;
}

/* The data folder is read only for a name that is ambiguous, and is not an open catalog's. */
static status name_catalogs(json_object *out, json_object *queries, const backend *from,
                            arena *pool, error *err)
{
    slice_list all = {0};
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(queries); i++) {
        slice index = json_slice(json_member(json_object_array_get_idx(queries, i), "indexName"));

        if (all.items == NULL && index_name_is_ambiguous(index) &&
            search_service_stamp(from->service, index) == 0)
            result = list_catalogs(&all, from, pool, err);
        json_object_array_add(out, json_new_slice(index_name_catalog(index, all)));
    }
    return result;
}

status algolia_request_read(route_call *call, slice query_string, arena *pool, error *err)
{
    json_object *made = call->request.parameters = json_object_new_object();
    json_object *queries = json_add_array(made, "requests");
    json_object *catalogs = json_add_array(made, "catalogs");
    status result;

    if ((result = read_key(call, query_string, pool, err)) != STATUS_OK ||
        (result = read_queries(queries, call, pool, err)) != STATUS_OK ||
        (result = name_catalogs(catalogs, queries, call->backend, pool, err)) != STATUS_OK)
        return result;
    call->request.catalog = json_slice(json_object_array_get_idx(catalogs, 0));
    return STATUS_OK;
}
