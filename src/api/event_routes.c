#include "api/event_routes.h"

#include "api/aggregate_route.h"
#include "api/problem.h"
#include "events/event_intake.h"
#include "events/event_report.h"
#include "search/parameter.h"

#include <inttypes.h>

/* A tree of JSON takes many times the memory of its text. */
enum { LARGEST_PUBLIC_BATCH = 256 * KIB, LARGEST_BATCH = 16 * MIB };

/* Whatever its Content-Type says, since sendBeacon sends a string as text/plain. */
static status read_batch(json_object **out, slice body, bool is_trusted, error *err)
{
    static const search_parameter known[] = {{.name = "events"}, {0}};
    size_t largest = is_trusted ? LARGEST_BATCH : LARGEST_PUBLIC_BATCH;

    if (body.length > largest)
        return error_set(err, STATUS_TOO_LARGE, "a batch has at most %zu KiB; split it%s",
                         largest / KIB, is_trusted ? "" : ", or send it with a write key");

    status result = json_parse(out, body, err);

    if (result != STATUS_OK) {
        error_prefix(err, "the body has to be {\"events\": [...]}, and is ");
        return result;
    }
    if (!json_object_is_type(json_member(*out, "events"), json_type_array))
        return parameter_error(err, "events",
                               "the body has to be like {\"events\": [{\"id\": \"e1\", \"type\": "
                               "\"search\", \"query\": \"tv\"}]}");
    return parameters_check(*out, known, err);
}

static void put_off(http_reply *reply, int64_t seconds_to_wait, const error *err)
{
    char *seconds = string_format("%" PRId64, seconds_to_wait);

    problem_write(reply, HTTP_TOO_MANY_REQUESTS, err);
    http_reply_add_header(reply, "Retry-After", seconds);
    free(seconds);
}

status answer_events(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter none[] = {{0}};
    event_sender sender = {&call->request, call->key.role >= KEY_WRITE, call->key.sources,
                           .client = client_address_id(call->http->record->client)};
    json_object *batch = NULL;
    json_object *report = NULL;
    status result;

    if ((result = parameters_check(call->request.parameters, none, err)) == STATUS_OK &&
        (result = read_batch(&batch, call->http->body, sender.is_trusted, err)) == STATUS_OK)
        result =
            events_add(&report, call->backend->events, &sender, json_member(batch, "events"), err);
    json_object_put(batch);
    if (sender.seconds_to_wait == 0)
        return http_reply_json(reply, result, report);
    put_off(reply, sender.seconds_to_wait, err);
    return STATUS_OK;
}

static status write_report(buffer *out, const route_call *call, error *err)
{
    return event_report_write(out, call->backend->events, &call->request, call->placeholders[1],
                              err);
}

status answer_event_report(http_reply *reply, const route_call *call, error *err)
{
    return answer_with_rows(reply, call, write_report, err);
}
