#include "api/admission.h"

#include "api/log_line.h"
#include "base/clock.h"

enum { EXPORT_PAGE_HITS = 200, PATIENCE_OF_OTHER_LANES = 6 };

/* A shopper who scrolls on has a cursor too, but small pages. */
static bool is_export(json_object *parameters)
{
    return json_member(parameters, "slice") != NULL ||
           (json_member(parameters, "cursor") != NULL &&
            json_member_integer(parameters, "limit") >= EXPORT_PAGE_HITS);
}

static lane_name choose_lane(const route *found, json_object *parameters)
{
    if (found->lane != LANE_USUAL || found->is_slow)
        return found->lane;
    if (found->access == ACCESS_SHOPPER)
        return is_export(parameters) ? LANE_EXPORT : LANE_SEARCH;
    return found->access == ACCESS_WRITE ? LANE_WRITE : LANE_USUAL;
}

static unsigned refuse(ticket_state why, const route_call *call, error *err)
{
    const operation_settings *settings = call->backend->operation->settings;
    const char *whose = call->key.role != KEY_NONE ? "with this key" : "without a key";

    if (why == TICKET_LATE) {
        error_write(err, "the server is too busy: the request was still waiting for its turn at "
                         "its deadline, and did nothing; try again shortly");
        return HTTP_UNAVAILABLE;
    }
    if (why == TICKET_FULL)
        error_write(err, "the queue of %d requests %s is full; send fewer at once",
                    (int)settings->queue, whose);
    else
        error_write(err,
                    "requests %s took over %d ms on average, and are refused for a second; send "
                    "fewer or lighter ones",
                    whose, (int)settings->shed_ms);
    return HTTP_TOO_MANY_REQUESTS;
}

static void pass_on_news(const admission *self, const route_call *call)
{
    if (self->place.news == TRIP_REPEATED)
        overload_alerts_raise(call->backend->operation->alerts, call->request.catalog,
                              call->http->record);
}

/* No key's id is a catalog's name with its terminator. */
static slice account_of(const route_call *call)
{
    slice catalog_name = call->request.catalog;

    if (call->key.role != KEY_NONE || catalog_name.length == 0)
        return slice_of(call->key.id);
    return (slice){catalog_name.data, catalog_name.length + 1};
}

unsigned admission_begin(admission *out, const route *found, route_call *call, error *err)
{
    operation *server = call->backend->operation;
    request_record *noted = call->http->record;

    if ((out->lane = choose_lane(found, call->request.parameters)) == LANE_USUAL)
        return HTTP_OK;

    int64_t allowed = server->settings->deadline_ms * MICROSECONDS_PER_MILLISECOND *
                      (out->lane == LANE_SEARCH ? 1 : PATIENCE_OF_OTHER_LANES);
    const ticket *turn = &out->place.turn;
    ticket_state state = lane_enter(&out->place, &server->lanes[out->lane], account_of(call),
                                    client_address_id(noted->client), noted->started + allowed);

    if (state != TICKET_RUNNING) {
        noted->waited = clock_microseconds() - turn->arrived;
        pass_on_news(out, call);
        return refuse(state, call, err);
    }
    noted->waited = turn->started - turn->arrived;

    /* A walk keeps the plan of its first page. */
    noted->is_degraded = turn->is_pressed && found->may_degrade &&
                         json_member(call->request.parameters, "cursor") == NULL;
    call->request.is_degraded = noted->is_degraded;
    if (out->lane != LANE_WRITE)
        call->request.deadline = noted->started + allowed;
    return HTTP_OK;
}

static void log_if_slow(const admission *self, const route_call *call, unsigned code)
{
    operation *server = call->backend->operation;
    int64_t limit = server->settings->slow_ms * MICROSECONDS_PER_MILLISECOND;
    buffer line = {0};

    /* Time in the queue is the fault of other queries. */
    if (limit == 0 || clock_microseconds() - self->place.turn.started <= limit)
        return;
    server->slow++;
    log_line_of_slow_query(&line, call->http, code, call->request.parameters);
    log_writer_send(server->log, &line);
}

void admission_end(admission *self, const route_call *call, status outcome, unsigned code)
{
    operation *server = call->backend->operation;

    if (self->lane == LANE_USUAL)
        return;
    lane_leave(&server->lanes[self->lane], &self->place);
    pass_on_news(self, call);
    if (call->request.is_degraded)
        server->degraded++;
    if (outcome == STATUS_LATE)
        server->stopped++;
    if (self->lane != LANE_WRITE)
        log_if_slow(self, call, code);
}
