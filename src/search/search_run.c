#include "search/search_run.h"

#include "base/clock.h"
#include "base/json_writer.h"
#include "search/cached_facets.h"
#include "search/cursor.h"
#include "search/field_warnings.h"
#include "search/parameter.h"
#include "search/reading_location.h"
#include "search/result_json.h"
#include "search/score_json.h"
#include "search/steering.h"

void search_prefer_popular(engine_query *query, const view *searched)
{
    static const sort_term by_relevance = {.by_relevance = true};

    if (query->sort_count == 0 && view_popularity_has_offers(searched->popularity)) {
        query->sort = &by_relevance;
        query->sort_count = 1;
    }
}

status search_ask_engine(engine_result *out, reading *within, search_request *request, error *err)
{
    status result;

    if ((result = cursor_resume(within, request, err)) != STATUS_OK ||
        (result = reading_choose_channel(within, request->channel, err)) != STATUS_OK)
        return result;

    /* By the cursor's view, so that a walk keeps its order. */
    search_prefer_popular(&request->query, within->view);
    return request->shares_facets ? cached_facets_search(out, within, request, err)
                                  : steering_run(out, within, request, err);
}

void search_write_page(buffer *out, const reading *within, const search_request *request,
                       const engine_result *found)
{
    JSON_WRITE_KEY(out, "total");
    json_write_integer(out, (int64_t)found->total);
    JSON_WRITE_KEY(out, "release");
    json_write_integer(out, within->view->release.release);
    JSON_WRITE_KEY(out, "next");
    cursor_write(out, within, request, found->position);
}

void search_write_exactness(buffer *out, const reading *within)
{
    if (!within->is_inexact)
        return;
    JSON_WRITE_KEY(out, "exact");
    json_write_raw(out, SLICE("false"));
}

void search_write_time(buffer *out, int64_t start)
{
    int64_t took = clock_microseconds() - start;

    JSON_WRITE_KEY(out, "took_ms");
    buffer_printf(out, "%d.%03d", (int)(took / MICROSECONDS_PER_MILLISECOND),
                  (int)(took % MICROSECONDS_PER_MILLISECOND));
}

status search_answer(buffer *out, reading *within, search_request *request, int64_t start,
                     error *err)
{
    engine_result found;
    status result = search_ask_engine(&found, within, request, err);

    if (result != STATUS_OK)
        return result;
    json_write_open(out, '{');
    search_write_page(out, within, request, &found);
    JSON_WRITE_KEY(out, "degraded");
    json_write_raw(out, slice_of(within->is_degraded ? "true" : "false"));
    relaxation_write(out, &request->relaxed);
    JSON_WRITE_KEY(out, "hits");
    if ((result = hits_write(out, within, request, &found, true, err)) != STATUS_OK)
        return result;
    JSON_WRITE_KEY(out, "facets");
    facets_write(out, within, request, &found);
    search_write_exactness(out, within);
    steering_write(out, request);
    field_warnings_write(out, within, request);
    search_write_time(out, start);
    json_write_close(out, '}');
    return STATUS_OK;
}

static status answer_search(buffer *out, reading *within, json_object *parameters, error *err)
{
    int64_t start = clock_microseconds();
    search_request request;
    status result = search_request_read(&request, within, parameters, search_parameters, err);

    return result == STATUS_OK ? search_answer(out, within, &request, start, err) : result;
}

status search_run(buffer *out, search_service *service, const read_request *request, error *err)
{
    reading within;
    status result = reading_begin(&within, service, request, err);

    if (result == STATUS_OK)
        result = answer_search(out, &within, request->parameters, err);
    reading_end(&within);
    return result;
}

static status answer_searches(buffer *out, const reading *within, json_object *parameters,
                              error *err)
{
    static const search_parameter known[] = {{.name = "searches"}, {0}};
    json_object *searches = json_member(parameters, "searches");
    status result = parameters_check(parameters, known, err);

    if (result != STATUS_OK)
        return result;
    if (!json_object_is_type(searches, json_type_array) || json_length(searches) > MOST_SEARCHES)
        return parameter_error(err, "searches",
                               "searches is a list of at most %d, as in {\"searches\": [{\"q\": "
                               "\"shoes\"}]}",
                               MOST_SEARCHES);
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "release");
    json_write_integer(out, within->view->release.release);
    JSON_WRITE_KEY(out, "results");
    json_write_open(out, '[');
    for (size_t i = 0; result == STATUS_OK && i < json_length(searches); i++) {
        reading one;

        reading_fork(&one, within);
        if ((result = answer_search(out, &one, json_object_array_get_idx(searches, i), err)) !=
            STATUS_OK)
            error_prefix(err, "searches[%zu]: ", i);
        reading_end(&one);
    }
    json_write_close(out, ']');
    json_write_close(out, '}');
    return result;
}

status search_run_many(buffer *out, search_service *service, const read_request *request,
                       error *err)
{
    reading within;
    status result = reading_begin(&within, service, request, err);

    if (result == STATUS_OK)
        result = answer_searches(out, &within, request->parameters, err);
    reading_end(&within);
    return result;
}

static status no_such_product(slice product, error *err)
{
    return error_set(err, STATUS_NOT_FOUND,
                     "no product \"%.*s\" is on sale; take the id from a hit's `product`",
                     SLICE_ARGUMENTS(slice_excerpt(product)));
}

static status answer_product(buffer *out, reading *within, json_object *parameters, slice product,
                             error *err)
{
    static const search_parameter known[] = {
        {.name = "limit"},    {.name = "offset"}, {.name = "cursor"},
        {.name = "channel"},  {.name = "view"},   {.name = "fields"},
        {.name = "location"}, {.name = "expand"}, {0},
    };
    const sort_term cheapest_first = {.which = field_builtin(FIELD_PRICE)};
    filter of_product = {.kind = FILTER_PRODUCT};
    search_request request;
    engine_result found;
    status result = search_request_read(&request, within, parameters, known, err);

    if (result != STATUS_OK)
        return result;
    if (!product_key_parse(&of_product.product, product))
        return no_such_product(product, err);
    request.is_steered = false;
    reading_choose_locations_shown(within, parameters, &request.fields, true);
    request.hash ^= of_product.product.low;
    request.query.condition = (filter){FILTER_AND, 1, .operands = &of_product};
    request.query.by_product = false;
    request.query.sort = &cheapest_first;
    request.query.sort_count = 1;
    request.query.facets = (field_list){&cheapest_first.which, 1};
    if ((result = search_ask_engine(&found, within, &request, err)) != STATUS_OK)
        return result;
    if (found.total == 0)
        return no_such_product(product, err);
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "product");
    product_id_write(out, of_product.product);
    search_write_page(out, within, &request, &found);
    JSON_WRITE_KEY(out, "price_range");
    price_range_write(out, found.facets[0].range, within->prices->decimals);
    JSON_WRITE_KEY(out, "offers");
    result = hits_write(out, within, &request, &found, false, err);
    json_write_close(out, '}');
    return result;
}

status search_get_product(buffer *out, search_service *service, const read_request *request,
                          slice product, error *err)
{
    reading within;
    status result = reading_begin(&within, service, request, err);

    if (result == STATUS_OK)
        result = answer_product(out, &within, request->parameters, product, err);
    reading_end(&within);
    return result;
}
