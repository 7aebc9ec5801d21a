#include "events/event_report.h"

#include "base/quantity.h"
#include "events/event_tally.h"
#include "model/decimal.h"
#include "search/parameter.h"

enum { USUAL_ROWS = 50, MOST_ROWS = 100000, MOST_COLUMNS = 8, RATE_DECIMALS = 6 };

const search_parameter event_report_parameters[] = {
    {"since", PARAMETER_TEXT, "TIME", "From this date or time, or this long ago, such as 7d."},
    {"until", PARAMETER_TEXT, "TIME", "Up to this, which is not included."},
    {"channel", PARAMETER_TEXT, "NAME", "Only the events of this channel."},
    {"limit", PARAMETER_INTEGER, "N", "Rows, from 1 to 100000. Default: 50."},
    {"format", PARAMETER_TEXT, "FORMAT",
     "Besides json, csv; table in the command, and xml over HTTP."},
    {0},
};

typedef struct report_column {
    const char *name;
    tally_count count;
    bool is_rate;
    tally_count out_of;
} report_column;

typedef struct report_kind {
    const char *name;
    tally_subject subject;
    const char *heading;                     /* of the rows' names */
    report_column columns[MOST_COLUMNS + 1]; /* ends with a NULL name; the first orders the rows */
} report_kind;

#define OFFER_COLUMNS                                                                              \
    {                                                                                              \
        {"views", .count = COUNT_VIEWS}, {"clicks", .count = COUNT_CLICKS},                        \
            {"click_outs", .count = COUNT_CLICK_OUTS}, {"purchases", .count = COUNT_PURCHASES},    \
            {"click_through_rate", COUNT_ALL_CLICKS, true, COUNT_VIEWS},                           \
            {"conversion_rate", COUNT_PURCHASES, true, COUNT_ALL_CLICKS},                          \
    }

static const report_kind kinds[] = {
    {"top-queries",
     TALLY_QUERIES,
     "query",
     {{"searches", .count = COUNT_SEARCHES},
      {"visitors", .count = COUNT_VISITORS},
      {"no_results", .count = COUNT_NO_RESULTS}}},
    {"no-results",
     TALLY_EMPTY_QUERIES,
     "query",
     {{"searches", .count = COUNT_SEARCHES}, {"visitors", .count = COUNT_VISITORS}}},
    {"by-query",
     TALLY_QUERY_OUTCOMES,
     "query",
     {{"searches", .count = COUNT_SEARCHES},
      {"clicks", .count = COUNT_CLICKS},
      {"click_outs", .count = COUNT_CLICK_OUTS},
      {"purchases", .count = COUNT_PURCHASES},
      {"clicked", .count = COUNT_CLICKED_SEARCHES},
      {"converted", .count = COUNT_CONVERTED_SEARCHES},
      {"click_through_rate", COUNT_CLICKED_SEARCHES, true, COUNT_SEARCHES},
      {"conversion_rate", COUNT_CONVERTED_SEARCHES, true, COUNT_SEARCHES}}},
    {"by-category", TALLY_CATEGORIES, "category", OFFER_COLUMNS},
    {"by-merchant", TALLY_MERCHANTS, "merchant", OFFER_COLUMNS},
};

static status find_kind(const report_kind **out, slice name, error *err)
{
    for (*out = kinds; *out < kinds + COUNT_OF(kinds); ++*out) {
        if (slice_is(name, (*out)->name))
            return STATUS_OK;
    }
    return error_set(err, STATUS_NOT_FOUND,
                     "there is no report \"%.*s\"; ask for " EVENT_REPORT_NAMES,
                     SLICE_ARGUMENTS(slice_excerpt(name)));
}

static status read_time(int64_t *out, const read_request *request, const char *name, error *err)
{
    slice typed = {0};
    status result = parameter_text(&typed, request->parameters, name, err);
    int64_t ago;
    moment time;

    if (result != STATUS_OK || (typed = slice_trim(typed)).length == 0)
        return result;
    if (moment_parse(&time, typed))
        *out = moment_seconds(time);
    else if (duration_parse(&ago, typed))
        *out = request->now - ago;
    else
        return parameter_error(
            err, name,
            "%s is like 2027-06-01, 2027-06-01T13:00:00Z or 7d, not \"%.*s\"; in "
            "a URL, + is written %%2B",
            name, SLICE_ARGUMENTS(slice_excerpt(typed)));
    return STATUS_OK;
}

static status read_request_of(tally_request *out, size_t *limit, const event_access *access,
                              const read_request *request, error *err)
{
    json_object *given = request->parameters;
    const channel *known;
    status result;

    if ((result = read_time(&out->since, request, "since", err)) != STATUS_OK ||
        (result = read_time(&out->until, request, "until", err)) != STATUS_OK ||
        (result = parameter_between(limit, given, "limit", 1, MOST_ROWS, err)) != STATUS_OK ||
        (result = parameter_text(&out->channel, given, "channel", err)) != STATUS_OK ||
        (result = reading_find_channel(&known, &access->within, out->channel, err)) != STATUS_OK)
        return result;
    if (out->until < out->since)
        return parameter_error(err, "until", "until is before since; swap them");
    out->since = MAXIMUM(out->since, event_settings_oldest(&access->settings, request->now));
    return STATUS_OK;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const tally_count by = *(const tally_count *)context;
    const tally_row *first = left;
    const tally_row *second = right;

    if (first->counts[by] != second->counts[by])
        return COMPARE(second->counts[by], first->counts[by]);
    return slice_compare(first->name, second->name);
}

static json_object *rate_of(int64_t count, int64_t out_of)
{
    if (out_of == 0)
        return NULL;

    buffer text = {0};

    decimal_write_quotient(&text, (decimal_sum){.low = count * DECIMAL_ONE}, (uint64_t)out_of,
                           RATE_DECIMALS);

    json_object *made = json_new_slice(buffer_slice(&text));

    buffer_free(&text);
    return made;
}

static void add_row(json_object *out, const report_kind *kind, const tally_row *row)
{
    json_set_slice(out, kind->heading, row->name);
    for (const report_column *column = kind->columns; column->name != NULL; column++) {
        int64_t count = row->counts[column->count];

        json_object_object_add(out, column->name,
                               column->is_rate ? rate_of(count, row->counts[column->out_of])
                                               : json_object_new_int64(count));
    }
}

static void write_report(buffer *out, const report_kind *kind, const tally_request *asked,
                         event_tally *tally, size_t limit)
{
    json_object *report = json_object_new_object();
    tally_count order = kind->columns[0].count;

    json_set_string(report, "report", kind->name);
    json_set_time(report, "since", asked->since);
    json_set_time(report, "until", asked->until != INT64_MAX ? asked->until : 0);
    json_set_string(report, "channel", asked->channel.length > 0 ? asked->channel.data : NULL);
    json_set_integer(report, "total", (int64_t)tally->rows.count);

    json_object *columns = json_add_array(report, "columns");
    json_object *rows = json_add_array(report, "rows");

    json_object_array_add(columns, json_object_new_string(kind->heading));
    for (const report_column *column = kind->columns; column->name != NULL; column++)
        json_object_array_add(columns, json_object_new_string(column->name));
    if (tally->rows.count > 0)
        qsort_r(tally->rows.items, tally->rows.count, sizeof(tally_row), compare_rows, &order);
    for (size_t i = 0; i < MINIMUM(tally->rows.count, limit); i++)
        add_row(json_append_object(rows), kind, &tally->rows.items[i]);
    json_write_tree(out, report);
    json_object_put(report);
}

status event_report_write(buffer *out, event_service *service, const read_request *request,
                          slice name, error *err)
{
    const report_kind *kind;
    status result = parameters_check(request->parameters, event_report_parameters, err);

    if (result != STATUS_OK || (result = find_kind(&kind, name, err)) != STATUS_OK)
        return result;

    tally_request asked = {kind->subject, INT64_MIN, INT64_MAX, .deadline = request->deadline};
    size_t limit = USUAL_ROWS;
    database *store = NULL;
    event_tally tally = {0};
    event_access access;

    if ((result = event_access_begin(&access, service, request, err)) == STATUS_OK &&
        (result = read_request_of(&asked, &limit, &access, request, err)) == STATUS_OK &&
        (result = event_store_open(&store, access.folder, CATALOG_EXISTING, err)) == STATUS_OK &&
        (result = event_tally_count(&tally, store, &asked, err)) == STATUS_OK)
        write_report(out, kind, &asked, &tally, limit);
    event_tally_free(&tally);
    database_close(store);
    reading_end(&access.within);
    return result;
}
