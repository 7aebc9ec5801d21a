#include "analytics/aggregate.h"

#include "analytics/empty_buckets.h"
#include "analytics/result_cells.h"
#include "analytics/result_order.h"
#include "base/clock.h"
#include "base/json_writer.h"
#include "search/field_warnings.h"
#include "search/parameter.h"
#include "search/search_run.h"
#include "search/text_search.h"

#include <inttypes.h>

static void write_cell(buffer *out, const result_column *column, slice text)
{
    json_write_key(out, column->name);
    if (text.length == 0)
        json_write_raw(out, SLICE("null"));
    else if (result_column_is_count(column))
        json_write_raw(out, text);
    else
        json_write_string(out, text);
}

/* Neighbours mostly share their first buckets, whose text is then made once. */
static void write_rows(buffer *out, const aggregate_request *request, const aggregated *found)
{
    const uint32_t *order = results_order(found, request);
    const aggregate_group *before = NULL;
    buffer cells[MOST_RESULT_COLUMNS] = {0};

    json_write_open(out, '[');
    for (size_t row = 0; row < MINIMUM(found->count, request->limit); row++) {
        const aggregate_group *group = &found->groups[order[row]];

        json_write_open(out, '{');
        for (size_t i = 0; i < request->column_count; i++) {
            const result_column *column = &request->columns[i];

            if (before == NULL || column->kind != RESULT_BUCKET ||
                before->buckets[column->of] != group->buckets[column->of]) {
                buffer_clear(&cells[i]);
                result_cell_write(&cells[i], request, column, group);
            }
            write_cell(out, column, buffer_slice(&cells[i]));
        }
        json_write_close(out, '}');
        before = group;
    }
    json_write_close(out, ']');
    for (size_t i = 0; i < request->column_count; i++)
        buffer_free(&cells[i]);
}

static void warn_of_values(aggregate_request *request, field which, uint64_t count, bool is_time,
                           const char *outcome)
{
    if (count > 0)
        search_request_warn(
            &request->search, request->within,
            arena_printf(&request->within->desk->pool,
                         "%" PRIu64 " of the values of %.*s %s no %s, and %s; declare its type "
                         "in catalog.fields",
                         count, SLICE_ARGUMENTS(which.name), count == 1 ? "is" : "are",
                         is_time ? "ISO 8601 time" : "plain number", outcome));
}

/* Without a declared type, nothing tells an amount from a quantity. */
static void warn_of_currencies(aggregate_request *request, field summed)
{
    const field_schema *schema = &request->within->view->release.schema;
    field unit = field_schema_resolve(schema, SLICE("currency"));

    if (!schema->is_records || aggregate_request_type(request, summed) != DECLARED_NONE)
        return;
    for (size_t i = 0; i < request->wanted.grouping_count; i++) {
        if (field_equals(request->wanted.groupings[i].which, unit))
            return;
    }
    if (reading_has_field(request->within, unit) && reading_has_field(request->within, summed))
        search_request_warn(&request->search, request->within,
                            arena_printf(&request->within->desk->pool,
                                         "%.*s has no type, so currencies are not kept apart; "
                                         "declare it as money or number in catalog.fields",
                                         SLICE_ARGUMENTS(summed.name)));
}

/* Every field that is named joins the search's, whose warnings then tell of those that nothing has.
 */
static void write_warnings(buffer *out, aggregate_request *request, const aggregated *found)
{
    const aggregation *wanted = &request->wanted;
    arena *pool = &request->within->desk->pool;
    filter terms[1 + MOST_COUNTED_FILTERS] = {request->search.query.condition};
    field named[MOST_GROUPINGS + MOST_SUMMED_FIELDS + MOST_COUNTED_FIELDS];
    size_t count = 0;

    for (size_t i = 0; i < wanted->grouping_count; i++) {
        named[count++] = wanted->groupings[i].which;
        warn_of_values(request, wanted->groupings[i].which, found->unplaced[i],
                       wanted->groupings[i].kind == GROUP_BY_CALENDAR, "counted as missing");
    }
    for (size_t i = 0; i < wanted->summed_count; i++) {
        named[count++] = wanted->summed[i].which;
        warn_of_values(request, wanted->summed[i].which, found->unsummed[i],
                       wanted->summed[i].is_time, "left out");
        warn_of_currencies(request, wanted->summed[i].which);
    }
    for (size_t i = 0; i < wanted->counted_count; i++) {
        if (!wanted->counted[i].is_product)
            named[count++] = wanted->counted[i].which;
    }
    memcpy(terms + 1, wanted->filters, wanted->filter_count * sizeof *terms);

    search_request whole = request->search;

    whole.query.condition = filter_all_of(terms, 1 + wanted->filter_count, pool);
    whole.query.facets = (field_list){named, count};
    field_warnings_write(out, request->within, &whole);
}

static void write_answer(buffer *out, aggregate_request *request, const engine_result *found)
{
    JSON_WRITE_KEY(out, "release");
    json_write_integer(out, request->within->view->release.release);
    JSON_WRITE_KEY(out, "total");
    json_write_integer(out, (int64_t)found->total);
    JSON_WRITE_KEY(out, "buckets");
    json_write_integer(out, (int64_t)found->aggregated->count);
    JSON_WRITE_KEY(out, "columns");
    json_write_open(out, '[');
    for (size_t i = 0; i < request->column_count; i++)
        json_write_string(out, request->columns[i].name);
    json_write_close(out, ']');
    JSON_WRITE_KEY(out, "rows");
    write_rows(out, request, found->aggregated);
    write_warnings(out, request, found->aggregated);
}

static status find_groups(engine_result *out, reading *within, aggregate_request *request,
                          error *err)
{
    status result;

    if ((result = empty_buckets_check(request, err)) == STATUS_OK &&
        (result = reading_choose_channel(within, request->search.channel, err)) == STATUS_OK &&
        (result = text_search_run(out, within, &request->search, err)) == STATUS_OK)
        result = empty_buckets_fill(out->aggregated, request, err);
    if (result != STATUS_TOO_LARGE)
        return result;
    return parameter_error(err, "group_by",
                           "that is more than %zu buckets, empty ones included; group more "
                           "coarsely, or narrow it with filter, since and until%s",
                           request->wanted.most_groups,
                           request->limit == SIZE_MAX ? ", or ask for the first with limit" : "");
}

status aggregate_answer(buffer *out, reading *within, json_object *parameters, error *err)
{
    int64_t start = clock_microseconds();
    aggregate_request request;
    engine_result found;
    status result;

    if ((result = aggregate_request_read(&request, within, parameters, err)) == STATUS_OK &&
        (result = find_groups(&found, within, &request, err)) == STATUS_OK) {
        json_write_open(out, '{');
        write_answer(out, &request, &found);
        search_write_time(out, start);
        json_write_close(out, '}');
    }
    aggregate_request_free(&request);
    return result;
}

status aggregate_run(buffer *out, search_service *service, const read_request *request, error *err)
{
    reading within;
    status result = reading_begin(&within, service, request, err);

    if (result == STATUS_OK)
        result = aggregate_answer(out, &within, request->parameters, err);
    reading_end(&within);
    return result;
}
