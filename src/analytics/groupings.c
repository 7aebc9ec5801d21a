/* The part of aggregate_request.h that reads what to group by. */
#include "analytics/aggregate_request.h"
#include "base/quantity.h"
#include "search/parameter.h"
#include "text/value_key.h"

enum { MOST_EDGES = 1000 };

#define EDGE_SEPARATOR ".."

static status refuse_edges(slice typed, error *err)
{
    return parameter_error(err, "group_by",
                           "cannot group by \"%.*s\"; after the colon write hour, day, week, "
                           "month, quarter or year, or up to %d rising numbers, as in 0..10..100",
                           SLICE_ARGUMENTS(slice_excerpt(typed)), MOST_EDGES);
}

static bool read_edges(grouping *out, slice rest, arena *pool)
{
    decimal *edges = ARENA_ARRAY(pool, decimal, MOST_EDGES);

    out->kind = GROUP_BY_RANGE;
    out->edges = edges;
    while (rest.length > 0) {
        const char *next = memmem(rest.data, rest.length, EDGE_SEPARATOR, strlen(EDGE_SEPARATOR));
        size_t length = next != NULL ? (size_t)(next - rest.data) : rest.length;
        slice edge = slice_trim(slice_first(rest, length));
        size_t at = out->edge_count;

        rest = slice_after(rest, length + strlen(EDGE_SEPARATOR));
        if (at == 0 && edge.length == 0)
            continue;
        if (at == MOST_EDGES || !value_is_number(edge) || !decimal_parse(&edges[at], edge) ||
            (at > 0 && edges[at] <= edges[at - 1]))
            return false;
        out->edge_count++;
    }
    return out->edge_count > 0;
}

static bool read_unit(grouping *out, slice typed)
{
    for (calendar_unit unit = 0; unit < CALENDAR_UNIT_COUNT; unit++) {
        if (slice_is_ignoring_case(typed, calendar_unit_name(unit))) {
            out->kind = GROUP_BY_CALENDAR;
            out->stretches.unit = unit;
            return true;
        }
    }
    return false;
}

static status read_levels(grouping *out, slice typed, error *err)
{
    int64_t levels;

    if (!slice_to_integer(&levels, typed) || levels < 1 || levels > CATEGORY_MAX_DEPTH)
        return parameter_error(err, "group_by",
                               "after a category, write how many levels of it to keep, as in "
                               "category:1");
    out->levels = (size_t)levels;
    return STATUS_OK;
}

static status check_type(const grouping *read, declared_type type, slice name, error *err)
{
    bool is_numeric = type == DECLARED_MONEY || type == DECLARED_NUMBER;

    if (read->kind == GROUP_BY_VALUE && field_type_of(read->which.id) == FIELD_TYPE_PRICE)
        return parameter_error(err, "group_by", "group by ranges of %.*s, as in %.*s:0..10..100",
                               SLICE_ARGUMENTS(name), SLICE_ARGUMENTS(name));
    if (read->kind == GROUP_BY_RANGE && type != DECLARED_NONE && !is_numeric)
        return parameter_error(err, "group_by", "ranges are of numbers, and %.*s has the type %s",
                               SLICE_ARGUMENTS(name), declared_type_name(type));
    if (read->kind == GROUP_BY_CALENDAR && type != DECLARED_NONE && type != DECLARED_TIME)
        return parameter_error(err, "group_by", "a calendar is of times, and %.*s has the type %s",
                               SLICE_ARGUMENTS(name), declared_type_name(type));
    return STATUS_OK;
}

static status add_grouping(aggregate_request *request, grouping added, slice name,
                           const char *parameter, error *err)
{
    const result_column column = {name, RESULT_BUCKET, .of = request->wanted.grouping_count};

    request->wanted.groupings[request->wanted.grouping_count++] = added;
    return aggregate_request_add_column(request, column, parameter, err);
}

static status read_grouping(aggregate_request *request, slice typed, error *err)
{
    grouping read = {.stretches.zone = request->zone};
    slice detail = typed;
    slice name = {0};

    slice_split(&name, &detail, ':');
    detail = slice_trim(detail);

    status result = aggregate_request_field(&read.which, &name, request, "group_by", name, err);

    if (result != STATUS_OK)
        return result;

    declared_type type = aggregate_request_type(request, read.which);

    read.is_numeric = type == DECLARED_MONEY || type == DECLARED_NUMBER;
    if (detail.length > 0 && read.which.id == FIELD_CATEGORIES)
        result = read_levels(&read, detail, err);
    else if (detail.length > 0 && !read_unit(&read, detail) &&
             !read_edges(&read, detail, &request->within->desk->pool))
        result = refuse_edges(typed, err);
    if (result == STATUS_OK)
        result = check_type(&read, type, name, err);
    return result == STATUS_OK ? add_grouping(request, read, name, "group_by", err) : result;
}

status groupings_keep_currencies_apart(aggregate_request *request, field which,
                                       const char *parameter, error *err)
{
    const aggregation *wanted = &request->wanted;

    if (aggregate_request_type(request, which) != DECLARED_MONEY)
        return STATUS_OK;
    if (which.id != FIELD_ATTRIBUTE)
        return aggregate_request_add_column(
            request, (result_column){SLICE("price_currency"), .kind = RESULT_PRICE_CURRENCY},
            parameter, err);

    field unit = field_schema_currency(&request->within->view->release.schema, which);

    for (size_t i = 0; i < wanted->grouping_count; i++) {
        if (wanted->groupings[i].kind == GROUP_BY_VALUE &&
            field_equals(wanted->groupings[i].which, unit))
            return STATUS_OK;
    }
    if (wanted->grouping_count == MOST_GROUPINGS)
        return parameter_error(err, parameter,
                               "these amounts have too many fields for their currencies; ask for "
                               "them one at a time");
    return add_grouping(request, (grouping){.which = unit}, unit.name, parameter, err);
}

/* A time without an offset is on the calendar's clocks. */
static status read_bound(int64_t *out, aggregate_request *request, json_object *parameters,
                         const char *name, error *err)
{
    slice typed = {0};
    moment time;
    int64_t ago;
    status result = parameter_text(&typed, parameters, name, err);

    if (result != STATUS_OK || typed.length == 0)
        return result;
    if (!moment_parse(&time, slice_trim(typed))) {
        if (!duration_parse(&ago, slice_trim(typed)))
            return parameter_error(
                err, name,
                "%s is a time such as 2027-06-01, 2027-06-01T13:00:00+02:00 or 7d, "
                "not \"%.*s\"",
                name, SLICE_ARGUMENTS(slice_excerpt(typed)));
        time = moment_make(request->within->clock_time - ago, MOMENT_INSTANT);
    }
    if (request->bounded == request->wanted.grouping_count ||
        aggregate_request_type(request, request->wanted.groupings[request->bounded].which) !=
            DECLARED_TIME)
        return parameter_error(err, name,
                               "%s bounds a calendar of a field that has the type time; group by "
                               "one, as in created_at:day, or use filter",
                               name);
    *out = moment_kind_of(time) == MOMENT_INSTANT
               ? moment_seconds(time)
               : time_zone_to_instant(request->zone, moment_seconds(time));
    return STATUS_OK;
}

static status narrow_to_bound(aggregate_request *request, const char *name, const char *comparison,
                              int64_t instant, error *err)
{
    filter terms[2] = {request->search.query.condition};
    buffer text = {0};

    if (instant == NO_BOUND)
        return STATUS_OK;
    buffer_printf(&text, "%.*s %s \"", SLICE_ARGUMENTS(request->columns[request->bounded].name),
                  comparison);
    moment_write(&text, moment_make(instant, MOMENT_INSTANT));
    buffer_append_byte(&text, '"');

    arena *pool = &request->within->desk->pool;
    status result = reading_parse_filter(&terms[1], request->within,
                                         arena_copy(pool, buffer_slice(&text)), name, err);

    if (result == STATUS_OK)
        request->search.query.condition = filter_all_of(terms, COUNT_OF(terms), pool);
    buffer_free(&text);
    return result;
}

static status read_span(aggregate_request *request, json_object *parameters, error *err)
{
    time_span *span = &request->span;
    status result;

    while (request->bounded < request->wanted.grouping_count &&
           request->wanted.groupings[request->bounded].kind != GROUP_BY_CALENDAR)
        request->bounded++;
    if ((result = read_bound(&span->since, request, parameters, "since", err)) != STATUS_OK ||
        (result = read_bound(&span->until, request, parameters, "until", err)) != STATUS_OK)
        return result;
    if (span->until != NO_BOUND && span->until <= span->since)
        return parameter_error(err, "until", "until is not included, so it has to be after since");
    result = narrow_to_bound(request, "since", ">=", span->since, err);
    return result == STATUS_OK ? narrow_to_bound(request, "until", "<", span->until, err) : result;
}

static status read_zone(aggregate_request *request, json_object *parameters, error *err)
{
    slice name = {0};
    status result = parameter_text(&name, parameters, "time_zone", err);

    /* A date is stored as its start in the catalog's zone, which in UTC may be the day before. */
    if (name.length == 0)
        name = slice_of(request->within->view->release.schema.time_zone);
    if (result == STATUS_OK && name.length > 0 &&
        (result = time_zone_open(&request->zone, slice_trim(name), err)) != STATUS_OK)
        error_blame(err, "time_zone");
    return result;
}

status groupings_read(aggregate_request *request, json_object *parameters, error *err)
{
    slice_list typed = {0};
    status result = parameter_list(&typed, parameters, "group_by", MOST_NAMED_GROUPINGS,
                                   &request->within->desk->pool, err);

    if (result == STATUS_OK)
        result = read_zone(request, parameters, err);
    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++)
        result = read_grouping(request, typed.items[i], err);
    request->named_groupings = typed.count;
    for (size_t i = 0; result == STATUS_OK && i < typed.count; i++)
        result = groupings_keep_currencies_apart(request, request->wanted.groupings[i].which,
                                                 "group_by", err);
    return result == STATUS_OK ? read_span(request, parameters, err) : result;
}
