#include "api/metrics.h"

#include "api/cluster_metrics.h"
#include "api/replica_routes.h"
#include "base/clock.h"
#include "jobs/catalog_finder.h"
#include "release/live_state.h"
#include "release/source_config.h"
#include "release/source_state.h"

typedef struct survey {
    scrape made;
    const route_call *call;
    status outcome;
    error *err;
} survey;

static void add_following(scrape *self, const live_state *state, bool is_admin)
{
    size_t shared = self->labels.length;
    int64_t lag = live_state_lag(state);

    for (live_phase phase = 0; phase < LIVE_PHASE_COUNT; phase++) {
        scrape_label(self, "state", live_phase_names[phase]);
        scrape_add(self, "source_state", "1 for the state that a live source is in.",
                   phase == state->phase);
        self->labels.length = shared;
    }
    if (lag >= 0)
        scrape_add_seconds(self, "source_lag_seconds", "How far it is behind its upstream.",
                           lag * MICROSECONDS_PER_MILLISECOND);
    if (state->phase == LIVE_FOLLOWING && state->waiting >= 0)
        scrape_add(self, "source_waiting", "Messages that wait upstream.", state->waiting);
    scrape_add(self, "source_changes_total", "Changes that it applied.", state->changes);
    scrape_add(self, "source_failures_total", "Times that it failed.", state->failures);
    if (state->failed_at == 0)
        return;
    scrape_add(self, "source_last_error_timestamp_seconds", "When it last failed.",
               state->failed_at);
    if (is_admin) {
        scrape_label(self, "error", state->failure);
        scrape_add(self, "source_last_error_info", "Why it last failed.", 1);
    }
}

static void add_reconciliation(scrape *self, json_object *state)
{
    json_object *report = json_member(state, "reconciliation");

    if (json_member(report, "rows") == NULL || json_member(report, "error") != NULL)
        return;
    scrape_add(self, "source_reconciled_timestamp_seconds",
               "When it was compared with its database.",
               json_member_integer(state, "reconciled_at"));
    scrape_add(self, "source_drift", "Offers that this added, changed or removed.",
               json_member_integer(report, "added") + json_member_integer(report, "changed") +
                   json_member_integer(report, "removed"));
    scrape_add(self, "source_held_removals", "Removals that the guards hold.",
               json_member_integer(report, "held"));
}

static status add_sources(scrape *self, catalog *target, bool is_admin, error *err)
{
    size_t shared = self->labels.length;
    json_object *states;
    live_state following;
    status result = source_states_load(&states, target, 0, err);

    json_object_object_foreach (states, name, state) {
        if (!source_config_is_live(json_member(state, "settings")))
            continue;
        scrape_label(self, "source", name);
        scrape_add(self, "source_dead_letters", "Messages and rows that are set aside.",
                   json_member_integer(state, "dead_letters"));
        scrape_add(self, "source_dead_letters_dropped_total", "Those that there was no room for.",
                   json_member_integer(state, "letters_dropped"));
        add_reconciliation(self, state);
        live_state_of_source(&following, target, state);
        add_following(self, &following, is_admin);
        self->labels.length = shared;
    }
    json_object_put(states);
    return result;
}

static void add_writes(scrape *self, const backend *from, const char *catalog_name)
{
    json_object *report = change_writers_report(from->writers, slice_of(catalog_name));

    scrape_add(self, "commits_total", "This server's commits of live changes.",
               json_member_integer(report, "commits"));
    scrape_add(self, "changes_total", "The changes in them.",
               json_member_integer(report, "changes"));
    scrape_add(self, "merges_total", "Its merges of them into files.",
               json_member_integer(report, "merges"));
    scrape_add(self, "merge_failing", "1 if its last merge failed.",
               json_member(report, "merge_error") != NULL);
    if (json_member(report, "unmerged") != NULL)
        scrape_add(self, "unmerged_changes", "Changes that a restart would read from the log.",
                   json_member_integer(report, "unmerged"));
    json_object_put(report);
}

static void add_catalog(void *context, const char *name)
{
    survey *self = context;
    const backend *from = self->call->backend;
    slice authorization = http_request_header(self->call->http, "Authorization");
    catalog *target = NULL;
    key_grant key;
    error unused;

    if (self->outcome != STATUS_OK || gate_admit(&key, from->gate, ACCESS_SHOPPER, slice_of(name),
                                                 authorization, &unused) != HTTP_OK)
        return;
    buffer_clear(&self->made.labels);
    scrape_label(&self->made, "catalog", name);
    add_writes(&self->made, from, name);
    self->outcome =
        catalog_open(&target, from->data_folder, slice_of(name), CATALOG_EXISTING, self->err);
    if (self->outcome == STATUS_OK)
        self->outcome = add_sources(&self->made, target, key.role == KEY_ADMIN, self->err);
    if (self->outcome == STATUS_OK && from->clusters != NULL)
        cluster_metrics_write(&self->made, from->service, target);
    catalog_close(target);
}

/* A search key will not do: every browser has one. */
static status check_key(const route_call *call, error *err)
{
    key_grant key;
    unsigned code = gate_admit(&key, call->backend->gate, ACCESS_ADMIN, SLICE(""),
                               http_request_header(call->http, "Authorization"), err);

    if (code == HTTP_OK || code == HTTP_INTERNAL_ERROR)
        return code == HTTP_OK ? STATUS_OK : STATUS_SYSTEM;
    return code == HTTP_UNAUTHORIZED ? STATUS_DENIED : STATUS_FORBIDDEN;
}

status answer_metrics(http_reply *reply, const route_call *call, error *err)
{
    operation *server = call->backend->operation;
    survey taken = {.call = call, .err = err};
    catalog_finder finder = {0};
    status result = server->settings->has_keyed_metrics ? check_key(call, err) : STATUS_OK;

    if (result != STATUS_OK)
        return result;
    scrape_label(&taken.made, "version", AISLE_VERSION);
    scrape_add(&taken.made, "build_info", "The program's version.", 1);
    operation_write_metrics(&taken.made, server);
    caching_write_metrics(&taken.made, call->backend);
    if (call->backend->replica != NULL)
        replica_routes_write_metrics(&taken.made, call);
    else
        result = catalog_finder_look(&finder, call->backend->data_folder, add_catalog, &taken, err);
    reply->content_type = "text/plain; version=0.0.4; charset=utf-8";
    scrape_finish(&reply->body, &taken.made);
    catalog_finder_close(&finder);
    return result != STATUS_OK ? result : taken.outcome;
}
