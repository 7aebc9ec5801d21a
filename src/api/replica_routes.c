#include "api/replica_routes.h"

#include "api/problem.h"
#include "base/clock.h"
#include "base/json_writer.h"
#include "replica/replica.h"

bool route_needs_primary(const route *found)
{
    return found->access != ACCESS_ANYONE &&
           (found->access != ACCESS_SHOPPER || found->lane == LANE_WRITE);
}

unsigned replica_routes_admit(const route_call *call, const route *found, error *err)
{
    replica *following = call->backend->replica;

    if (following == NULL || found->access == ACCESS_ANYONE)
        return HTTP_OK;
    if (route_needs_primary(found)) {
        error_write(err, "this server is a replica, which answers only shoppers' reads; send "
                         "writes, events and administration to the primary");
        return HTTP_MISDIRECTED;
    }

    status result = replica_check_catalog(following, call->request.catalog, err);

    return result == STATUS_OK ? HTTP_OK : problem_code_of(result);
}

status replica_routes_start(backend *served, error *err)
{
    const replica_server server = {served->service, served->log, backend_catch_up, served};

    return replica_start(served->replica, &server, err);
}

status replica_routes_answer_readiness(http_reply *reply, const route_call *call, error *err)
{
    int64_t now = clock_microseconds();
    int64_t oldest = now;
    status result = replica_check_ready(call->backend->replica, err);

    for (const mirror_state *each = replica_catalogs(call->backend->replica); each != NULL;
         each = each->next) {
        int64_t confirmed_at = each->phase == MIRROR_SERVING ? each->confirmed_at : now;

        oldest = MINIMUM(oldest, confirmed_at);
    }
    buffer_append(&reply->body, SLICE("{\"status\":\"ready\""));
    JSON_WRITE_KEY(&reply->body, "settings_age_ms");
    json_write_integer(&reply->body, (now - oldest) / MICROSECONDS_PER_MILLISECOND);
    json_write_close(&reply->body, '}');
    return result;
}

static void add_catalog(scrape *out, const mirror_state *followed)
{
    int64_t confirmed_at = followed->confirmed_at;

    buffer_clear(&out->labels);
    scrape_label(out, "catalog", followed->name);
    scrape_add(out, "replica_release", "The release that it serves.", followed->release);
    scrape_add_seconds(
        out, "replica_settings_age_seconds",
        "Since the cluster last confirmed that its keys and settings are the latest.",
        clock_microseconds() - confirmed_at);
    scrape_add(out, "replica_published_timestamp_seconds", "When the primary last changed them.",
               followed->edition / MICROSECONDS_PER_SECOND);
    scrape_add(out, "replica_prices_overdue",
               "1 if a price was due to change, and the primary has not published that.",
               followed->prices_until <= clock_now());
}

void replica_routes_write_metrics(scrape *out, const route_call *call)
{
    const backend *from = call->backend;
    slice authorization = http_request_header(call->http, "Authorization");
    key_grant key;
    error unused;

    buffer_clear(&out->labels);
    scrape_add(out, "replica_has_cluster", "1 if the cluster has lately answered.",
               replica_has_cluster(from->replica));
    for (const mirror_state *each = replica_catalogs(from->replica); each != NULL;
         each = each->next) {
        if (each->phase == MIRROR_SERVING &&
            gate_admit(&key, from->gate, ACCESS_SHOPPER, slice_of(each->name), authorization,
                       &unused) == HTTP_OK)
            add_catalog(out, each);
    }
}
