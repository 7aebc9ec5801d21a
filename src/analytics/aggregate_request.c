#include "analytics/aggregate_request.h"

#include "analytics/aggregate.h"
#include "search/parameter.h"
#include "search/reading_location.h"

enum { DEFAULT_PLACES = 6, MOST_PLACES = 30 };

const search_parameter aggregate_parameters[] = {
    {"from", PARAMETER_TEXT, "catalog|events", "What to count: the catalog, or its events."},
    {"q", PARAMETER_TEXT, "TEXT", "Only what has these words."},
    {"match", PARAMETER_TEXT, "all|any", "Whether it needs all the words, or any of them."},
    {"filter", PARAMETER_TEXT, "CONDITION", "Only what passes, such as 'status = \"paid\"'."},
    {"near", PARAMETER_TEXT, "LAT,LON", "Only what is around this place..."},
    {"radius", PARAMETER_TEXT, "DISTANCE", "...within this distance, such as 5km."},
    {"near_field", PARAMETER_TEXT, "FIELD", "Which field of places, if there are several."},
    {"channel", PARAMETER_TEXT, "NAME", "Whose offers and prices to use."},
    LOCATION_PARAMETER,
    {"group_by", PARAMETER_LIST, "GROUPS",
     "Up to three of FIELD, FIELD:0..10..100 and FIELD:hour|day|week|month|quarter|year."},
    {"time_zone", PARAMETER_TEXT, "ZONE",
     "Of calendars, such as Europe/Berlin. Default: the catalog's."},
    {"since", PARAMETER_TEXT, "TIME", "Where the calendar starts, or how long ago, such as 7d."},
    {"until", PARAMETER_TEXT, "TIME", "Where it ends, which is not included."},
    {"fill", PARAMETER_BOOLEAN, NULL, "With false, leave out empty ranges and calendar buckets."},
    {"distinct", PARAMETER_LIST, "FIELDS", "Count the different values of each."},
    {"sum", PARAMETER_LIST, "FIELDS", "Add up each."},
    {"min", PARAMETER_LIST, "FIELDS", "The least of each."},
    {"max", PARAMETER_LIST, "FIELDS", "The greatest of each."},
    {"mean", PARAMETER_LIST, "FIELDS", "The mean of each."},
    {"percentiles", PARAMETER_LIST, "FIELD:PERCENT", "Such as amount:50,amount:99.9."},
    {"numerator", PARAMETER_TEXT, "CONDITION", "Give the ratio of what passes this..."},
    {"denominator", PARAMETER_TEXT, "CONDITION", "...to what passes this. Default: everything."},
    {"decimals", PARAMETER_INTEGER, "N", "Of means and ratios, up to 30. Default: 6."},
    {"sort", PARAMETER_LIST, "COLUMN:asc|desc", "Such as sum_amount:desc. Default: by group."},
    {"limit", PARAMETER_INTEGER, "N", "Only the first rows."},
    {"format", PARAMETER_TEXT, "FORMAT",
     "json or csv; also table for the command, and xml for HTTP."},
    {0},
};

/* What the names of a search mean here too. */
static const char *const shared_with_search[] = {"q",      "match",      "filter",  "near",
                                                 "radius", "near_field", "channel", "location"};

status aggregate_request_field(field *out, slice *name, const aggregate_request *request,
                               const char *parameter, slice typed, error *err)
{
    arena *pool = &request->within->desk->pool;
    buffer written = {0};

    field_write_name(&written, typed);
    *name = arena_copy(pool, buffer_slice(&written));
    buffer_free(&written);
    *out = field_schema_resolve(&request->within->view->release.schema, *name);
    if (out->name.length == 0)
        return parameter_error(err, parameter, "\"%.*s\" in %s is not a field's name",
                               SLICE_ARGUMENTS(slice_excerpt(typed)), parameter);
    if (field_type_of(out->id) == FIELD_TYPE_PRESENCE)
        return parameter_error(err, parameter,
                               "%s cannot use %.*s, of which only the presence is indexed",
                               parameter, SLICE_ARGUMENTS(*name));
    *out = reading_field(request->within, *out);
    return STATUS_OK;
}

declared_type aggregate_request_type(const aggregate_request *request, field which)
{
    if (field_type_of(which.id) == FIELD_TYPE_TIME)
        return DECLARED_TIME;
    if (field_type_of(which.id) == FIELD_TYPE_PRICE)
        return which.id == FIELD_DISCOUNT_PERCENT ? DECLARED_NUMBER : DECLARED_MONEY;
    return field_schema_type(&request->within->view->release.schema, which);
}

static size_t find_column(const aggregate_request *request, slice name)
{
    size_t at = 0;

    while (at < request->column_count && !slice_equals(request->columns[at].name, name))
        at++;
    return at;
}

/* Buckets come first, whenever they are added. */
status aggregate_request_add_column(aggregate_request *request, result_column added,
                                    const char *parameter, error *err)
{
    size_t at = find_column(request, added.name);

    if (at < request->column_count && request->columns[at].kind == added.kind &&
        request->columns[at].of == added.of)
        return STATUS_OK;
    if (at < request->column_count)
        return parameter_error(err, parameter,
                               "two columns would be named %.*s; group by a field only once, and "
                               "write one that has a result's name as attributes.%.*s",
                               SLICE_ARGUMENTS(added.name), SLICE_ARGUMENTS(added.name));
    ASSERT(request->column_count < MOST_RESULT_COLUMNS);
    for (; at > 0 && added.kind < RESULT_COUNT && request->columns[at - 1].kind > added.kind; at--)
        request->columns[at] = request->columns[at - 1];
    request->columns[at] = added;
    request->column_count++;
    return STATUS_OK;
}

static status refuse_order(const aggregate_request *request, slice typed, error *err)
{
    buffer names = {0};

    for (size_t i = 0; i < request->column_count; i++)
        buffer_printf(&names, "%s%.*s", i > 0 ? ", " : "",
                      SLICE_ARGUMENTS(request->columns[i].name));

    status result = parameter_error(
        err, "sort", "cannot sort by \"%.*s\"; write COLUMN:asc or COLUMN:desc, with one of %s",
        SLICE_ARGUMENTS(slice_excerpt(typed)), buffer_string(&names));

    buffer_free(&names);
    return result;
}

static status read_order(aggregate_request *request, json_object *parameters, error *err)
{
    slice_list typed = {0};
    status result = parameter_list(&typed, parameters, "sort", SORT_MAX_TERMS,
                                   &request->within->desk->pool, err);

    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++) {
        slice direction = typed.items[i];
        slice name = {0};

        slice_split(&name, &direction, ':');
        direction = slice_trim(direction);

        const result_order term = {find_column(request, slice_trim(name)),
                                   slice_is_ignoring_case(direction, "desc")};

        if (term.column == request->column_count ||
            (direction.length > 0 && !term.descending && !slice_is_ignoring_case(direction, "asc")))
            return refuse_order(request, typed.items[i], err);
        request->order[request->order_count++] = term;
    }
    return result;
}

/* Its words are never loosened, since the figures would then be of something else. */
static status read_search(aggregate_request *request, json_object *parameters, error *err)
{
    json_object *shared = json_object_new_object();

    for (size_t i = 0; i < COUNT_OF(shared_with_search); i++) {
        json_object *value = json_member(parameters, shared_with_search[i]);

        if (value != NULL)
            json_object_object_add(shared, shared_with_search[i], json_object_get(value));
    }

    status result =
        search_request_read(&request->search, request->within, shared, aggregate_parameters, err);
    engine_query *query = &request->search.query;

    json_object_put(shared);
    request->search.options.may_relax = false;
    query->by_product = false;
    query->limit = 0;
    query->sort_count = 0;
    query->aggregation = &request->wanted;
    return result;
}

status aggregate_request_read(aggregate_request *out, reading *within, json_object *parameters,
                              error *err)
{
    status result;

    *out = (aggregate_request){within, .span = {NO_BOUND, NO_BOUND}, .limit = SIZE_MAX,
                               .places = DEFAULT_PLACES, .fills = true};
    if ((result = parameters_check(parameters, aggregate_parameters, err)) != STATUS_OK ||
        (result = read_search(out, parameters, err)) != STATUS_OK ||
        (result = parameter_boolean(&out->fills, parameters, "fill", err)) != STATUS_OK ||
        (result = parameter_count(&out->places, parameters, "decimals", MOST_PLACES, err)) !=
            STATUS_OK ||
        (result = parameter_count(&out->limit, parameters, "limit", MOST_BUCKETS, err)) !=
            STATUS_OK ||
        (result = groupings_read(out, parameters, err)) != STATUS_OK ||
        (result = measures_read(out, parameters, err)) != STATUS_OK)
        return result;
    out->wanted.most_groups = out->limit == SIZE_MAX ? MOST_BUCKETS : MOST_RANKED_BUCKETS;
    return read_order(out, parameters, err);
}

void aggregate_request_free(aggregate_request *request)
{
    time_zone_free(request->zone);
}
