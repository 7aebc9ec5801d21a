#include "api/metrics.h"

#include "jobs/catalog_finder.h"
#include "release/live_state.h"
#include "release/source_config.h"
#include "release/source_state.h"

#include <inttypes.h>

enum { MILLISECONDS_PER_SECOND = 1000 };

/* The format wants each metric's samples together, so they are gathered by its name. */
typedef struct scrape {
    const route_call *call;
    string_table names;
    VECTOR(buffer) families;
    buffer labels; /* of the samples that come next */
    status outcome;
    error *err;
} scrape;

static void add_label(scrape *self, const char *name, const char *value)
{
    buffer *out = &self->labels;

    buffer_printf(out, "%s%s=\"", out->length > 0 ? "," : "", name);
    for (; *value != '\0'; value++) {
        if (strchr("\\\"\n", *value) != NULL)
            buffer_append_byte(out, '\\');
        buffer_append_byte(out, (char)(*value == '\n' ? 'n' : *value));
    }
    buffer_append_byte(out, '"');
}

/* Writes all but the value. A name that ends in `_total` is a counter's. */
static buffer *start_sample(scrape *self, const char *name, const char *help)
{
    size_t number = string_table_add(&self->names, slice_of(name));

    if (number == self->families.count) {
        VECTOR_PUSH(&self->families, (buffer){0});
        buffer_printf(&self->families.items[number], "# HELP aisle_%s %s\n# TYPE aisle_%s %s\n",
                      name, help, name,
                      slice_ends_with(slice_of(name), SLICE("_total")) ? "counter" : "gauge");
    }
    buffer_printf(&self->families.items[number], "aisle_%s{%s} ", name,
                  buffer_string(&self->labels));
    return &self->families.items[number];
}

static void add_sample(scrape *self, const char *name, const char *help, int64_t value)
{
    buffer_printf(start_sample(self, name, help), "%" PRId64 "\n", value);
}

static void add_following(scrape *self, const live_state *state, bool is_admin)
{
    size_t shared = self->labels.length;
    int64_t lag = live_state_lag(state);

    for (live_phase phase = 0; phase < LIVE_PHASE_COUNT; phase++) {
        add_label(self, "state", live_phase_names[phase]);
        add_sample(self, "source_state", "1 for the state that a live source is in.",
                   phase == state->phase);
        self->labels.length = shared;
    }
    if (lag >= 0)
        buffer_printf(
            start_sample(self, "source_lag_seconds", "How far it is behind its upstream."),
            "%" PRId64 ".%03" PRId64 "\n", lag / MILLISECONDS_PER_SECOND,
            lag % MILLISECONDS_PER_SECOND);
    if (state->phase == LIVE_FOLLOWING && state->waiting >= 0)
        add_sample(self, "source_waiting", "Messages that wait upstream.", state->waiting);
    add_sample(self, "source_changes_total", "Changes that it applied.", state->changes);
    add_sample(self, "source_failures_total", "Times that it failed.", state->failures);
    if (state->failed_at == 0)
        return;
    add_sample(self, "source_last_error_timestamp_seconds", "When it last failed.",
               state->failed_at);
    if (is_admin) {
        add_label(self, "error", state->failure);
        add_sample(self, "source_last_error_info", "Why it last failed.", 1);
    }
}

static void add_reconciliation(scrape *self, json_object *state)
{
    json_object *report = json_member(state, "reconciliation");

    if (json_member(report, "rows") == NULL || json_member(report, "error") != NULL)
        return;
    add_sample(self, "source_reconciled_timestamp_seconds",
               "When it was compared with its database.",
               json_member_integer(state, "reconciled_at"));
    add_sample(self, "source_drift", "Offers that this added, changed or removed.",
               json_member_integer(report, "added") + json_member_integer(report, "changed") +
                   json_member_integer(report, "removed"));
    add_sample(self, "source_held_removals", "Removals that the guards hold.",
               json_member_integer(report, "held"));
}

static status add_sources(scrape *self, catalog *target, bool is_admin)
{
    size_t shared = self->labels.length;
    json_object *states;
    live_state following;
    status result = source_states_load(&states, target, 0, self->err);

    json_object_object_foreach (states, name, state) {
        if (!source_config_is_live(json_member(state, "settings")))
            continue;
        add_label(self, "source", name);
        add_sample(self, "source_dead_letters", "Messages and rows that are set aside.",
                   json_member_integer(state, "dead_letters"));
        add_sample(self, "source_dead_letters_dropped_total", "Those that there was no room for.",
                   json_member_integer(state, "letters_dropped"));
        add_reconciliation(self, state);
        live_state_of_source(&following, target, state);
        add_following(self, &following, is_admin);
        self->labels.length = shared;
    }
    json_object_put(states);
    return result;
}

static void add_writes(scrape *self, const char *catalog_name)
{
    json_object *report =
        change_writers_report(self->call->backend->writers, slice_of(catalog_name));

    add_sample(self, "commits_total", "This server's commits of live changes.",
               json_member_integer(report, "commits"));
    add_sample(self, "changes_total", "The changes in them.",
               json_member_integer(report, "changes"));
    add_sample(self, "merges_total", "Its merges of them into files.",
               json_member_integer(report, "merges"));
    add_sample(self, "merge_failing", "1 if its last merge failed.",
               json_member(report, "merge_error") != NULL);
    if (json_member(report, "unmerged") != NULL)
        add_sample(self, "unmerged_changes", "Changes that a restart would read from the log.",
                   json_member_integer(report, "unmerged"));
    json_object_put(report);
}

static void add_catalog(void *context, const char *name)
{
    scrape *self = context;
    const backend *from = self->call->backend;
    slice authorization = http_request_header(self->call->http, "Authorization");
    catalog *target = NULL;
    key_grant key;
    error unused;

    if (self->outcome != STATUS_OK || gate_admit(&key, from->gate, ACCESS_SHOPPER, slice_of(name),
                                                 authorization, &unused) != HTTP_OK)
        return;
    buffer_clear(&self->labels);
    add_label(self, "catalog", name);
    add_writes(self, name);
    self->outcome =
        catalog_open(&target, from->data_folder, slice_of(name), CATALOG_EXISTING, self->err);
    if (self->outcome == STATUS_OK)
        self->outcome = add_sources(self, target, key.role == KEY_ADMIN);
    catalog_close(target);
}

status answer_metrics(http_reply *reply, const route_call *call, error *err)
{
    scrape made = {call, .err = err};
    catalog_finder finder = {0};

    add_label(&made, "version", AISLE_VERSION);
    add_sample(&made, "build_info", "The program's version.", 1);

    status result =
        catalog_finder_look(&finder, call->backend->data_folder, add_catalog, &made, err);

    reply->content_type = "text/plain; version=0.0.4; charset=utf-8";
    for (size_t i = 0; i < made.families.count; i++) {
        buffer_append(&reply->body, buffer_slice(&made.families.items[i]));
        buffer_free(&made.families.items[i]);
    }
    catalog_finder_close(&finder);
    string_table_free(&made.names);
    buffer_free(&made.labels);
    free(made.families.items);
    return result != STATUS_OK ? result : made.outcome;
}
