#include "sync/reconciler.h"

#include "base/clock.h"
#include "base/schedule.h"
#include "store/config.h"
#include "sync/live_open.h"
#include "sync/poll_follower.h"
#include "sync/reconcile.h"

#include <errno.h>
#include <pthread.h>

/* What is held may be a table that is being filled again, and what failed may work now. */
enum { AGAIN_SECONDS = 5 * SECONDS_PER_MINUTE };

struct reconciler {
    live_run *run;
    bool has_schedule;
    schedule plan;
    time_zone *zone;
    int64_t due_at;
    char *loaded;
    bool has_failed;  /* the last time */
    int64_t back_off; /* of a load that fails, in seconds */
    int64_t load_at;
    int64_t catalog_revision; /* of the settings that the last load had */

    /* The thread's, until it is done. */
    live_run *twin; /* NULL while there is no thread */
    pthread_t thread;
    char *load; /* NULL if it is only the schedule's turn */
    json_object *report;
    status outcome;
    error failure;
    atomic_bool is_done;
};

bool reconciler_is_off(json_object *setting)
{
    slice text = json_slice(setting);

    return slice_is_ignoring_case(text, "off") || slice_is(text, "false");
}

static void plan_next(reconciler *self, json_object *report, int64_t ended_at)
{
    slice verdict = json_slice(json_member(report, "status"));

    self->has_failed = slice_is(verdict, "failed");
    self->due_at =
        self->has_schedule ? schedule_next(&self->plan, self->zone, ended_at) : INT64_MAX;
    if (slice_is(verdict, "held") || self->has_failed)
        self->due_at = MINIMUM(self->due_at, ended_at + AGAIN_SECONDS);
}

/* Polling sees no deletions, so it needs this far more often. */
static status read_schedule(reconciler *self, error *err)
{
    json_object *settings = live_run_settings(self->run);
    json_object *given = json_member(settings, "reconcile");
    slice zone = json_slice(json_member(settings, "time_zone"));
    slice usual = poll_is_chosen(settings) ? SLICE("every 5m") : SLICE("daily");
    status result = zone.length > 0 ? time_zone_open(&self->zone, zone, err) : STATUS_OK;

    self->has_schedule = !reconciler_is_off(given);
    if (result != STATUS_OK || !self->has_schedule)
        return result;
    return schedule_parse(&self->plan, given != NULL ? json_slice(given) : usual, err);
}

status reconciler_open(reconciler **out, live_run *run, error *err)
{
    reconciler *self = NEW(reconciler);
    json_object *row = NULL;
    status result;

    self->run = run;
    if ((result = read_schedule(self, err)) == STATUS_OK &&
        (result = database_select_one(
             &row, live_run_catalog(run)->db,
             SQL_WITH("SELECT reconciliation, reconciled_at, loaded FROM sources WHERE name = ?",
                      sql_string(live_run_source(run))),
             err)) == STATUS_OK) {
        self->loaded =
            string_format("%.*s", SLICE_ARGUMENTS(json_slice(json_member(row, "loaded"))));
        plan_next(self, json_member(row, "reconciliation"),
                  json_member_integer(row, "reconciled_at"));
        if (self->has_failed) /* perhaps with the connection that has just been made again */
            self->due_at = 0;
    }
    json_object_put(row);
    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        reconciler_close(self);
    return result;
}

static void *work(void *context)
{
    reconciler *self = context;
    error later;

    self->outcome =
        reconcile_source(&self->report, self->twin, (reconcile_options){0}, &self->failure);

    bool has_succeeded = self->outcome == STATUS_OK;

    if (has_succeeded)
        self->outcome = reconcile_record(self->twin, self->report, self->load, &self->failure);
    else if (!live_run_is_stopping(self->twin))
        (void)reconcile_record(self->twin, self->report, NULL, &later);
    atomic_store(&self->is_done, true);
    return NULL;
}

static status announce_load(reconciler *self, error *err)
{
    json_object *report = json_object_new_object();

    json_set_string(report, "source", live_run_source(self->run));
    json_set_string(report, "status", "loading");
    json_set_time(report, "at", clock_now());

    status result = reconcile_record(self->run, report, NULL, err);

    json_object_put(report);
    return result;
}

static status start(reconciler *self, const char *load, error *err)
{
    status result = load != NULL && self->back_off == 0 ? announce_load(self, err) : STATUS_OK;

    if (result != STATUS_OK ||
        (result = live_run_open_twin(&self->twin, self->run, err)) != STATUS_OK)
        return result;
    free(self->load);
    self->load = load != NULL ? memory_copy_string(load) : NULL;
    atomic_store(&self->is_done, false);
    if ((errno = pthread_create(&self->thread, NULL, work, self)) == 0)
        return STATUS_OK;
    result = error_system(err, "cannot start a thread");
    live_run_close(self->twin);
    self->twin = NULL;
    return result;
}

static void finish(reconciler *self)
{
    pthread_join(self->thread, NULL);
    live_run_close(self->twin);
    self->twin = NULL;
    plan_next(self, self->report, clock_now());
    json_object_put(self->report);
    self->report = NULL;
}

/* A failure ends the run once, which has it logged. Its repeats must not hold up the changes. */
static status conclude(reconciler *self, error *err)
{
    bool is_repeat = self->has_failed;

    finish(self);
    if (self->load != NULL && self->outcome == STATUS_OK) {
        free(self->loaded);
        self->loaded = memory_copy_string(self->load);
        self->back_off = 0;
    } else if (self->load != NULL) {
        self->back_off = MINIMUM(MAXIMUM(2 * self->back_off, 1), AGAIN_SECONDS);
        self->load_at = clock_now() + self->back_off;
    }
    if (self->outcome != STATUS_OK && is_repeat)
        live_run_count_failure(self->run);
    if (self->outcome == STATUS_OK || is_repeat)
        return STATUS_OK;
    return error_copy(err, self->outcome, &self->failure);
}

/* A load may have failed for a setting of the catalog, so a change there ends its wait. */
static status load_if_due(reconciler *self, const char *load, error *err)
{
    int64_t revision;
    status result = config_section_revision(&revision, live_run_catalog(self->run), "catalog", err);

    if (result != STATUS_OK || (clock_now() < self->load_at && revision == self->catalog_revision))
        return result;
    self->catalog_revision = revision;
    return start(self, load, err);
}

status reconciler_tend(reconciler *self, const char *load, error *err)
{
    if (self->twin != NULL)
        return atomic_load(&self->is_done) ? conclude(self, err) : STATUS_OK;
    if (strcmp(load, self->loaded) != 0)
        return load_if_due(self, load, err);
    return clock_now() >= self->due_at ? start(self, NULL, err) : STATUS_OK;
}

void reconciler_close(reconciler *self)
{
    if (self == NULL)
        return;
    if (self->twin != NULL) {
        live_run_abandon(self->twin);
        finish(self);
    }
    time_zone_free(self->zone);
    free(self->loaded);
    free(self->load);
    free(self);
}
