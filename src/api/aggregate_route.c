#include "api/aggregate_route.h"

#include "analytics/rows_csv.h"
#include "api/formats.h"
#include "events/event_aggregate.h"
#include "search/parameter.h"

#define CSV_TYPE "text/csv; charset=utf-8"

/* CSV has no place for warnings but the headers. */
static status turn_into_csv(http_reply *reply, error *err)
{
    enum { MOST_WARNINGS = 5 };
    json_object *answer;
    status result = json_parse(&answer, buffer_slice(&reply->body), err);
    json_object *warnings = json_member(answer, "warnings");

    if (result != STATUS_OK)
        return result;
    buffer_clear(&reply->body);
    rows_write_csv(&reply->body, answer);
    reply->content_type = CSV_TYPE;
    for (size_t i = 0; i < MINIMUM(json_length(warnings), MOST_WARNINGS); i++)
        http_reply_add_header(reply, "Aisle-Warning",
                              json_object_get_string(json_object_array_get_idx(warnings, i)));
    json_object_put(answer);
    return STATUS_OK;
}

status answer_with_rows(http_reply *reply, const route_call *call, rows_writer write_rows,
                        error *err)
{
    json_object *parameters = call->request.parameters;
    json_object *named = json_member(parameters, "format");
    bool is_csv = named != NULL ? slice_is_ignoring_case(json_slice(named), "csv")
                                : slice_starts_with(http_request_header(call->http, "Accept"),
                                                    SLICE("text/csv"));
    answer_format format = FORMAT_JSON;

    if (is_csv)
        json_object_object_del(parameters, "format");
    else if (format_choose(&format, parameters, call->http, err) != STATUS_OK)
        return parameter_error(err, "format", "format is json, xml or csv");

    status result = write_rows(&reply->body, call, err);

    if (result == STATUS_OK && is_csv)
        return turn_into_csv(reply, err);
    if (result == STATUS_OK)
        format_apply(reply, format);
    return result;
}

static status write_aggregation(buffer *out, const route_call *call, error *err)
{
    return aggregate_catalog_or_events(out, call->backend->events, &call->request, err);
}

status answer_aggregate(http_reply *reply, const route_call *call, error *err)
{
    return answer_with_rows(reply, call, write_aggregation, err);
}
