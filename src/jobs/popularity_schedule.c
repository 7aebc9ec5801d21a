#include "jobs/popularity_schedule.h"

#include "base/clock.h"
#include "base/schedule.h"
#include "jobs/schedule_log.h"
#include "release/popularity.h"

#include <inttypes.h>
#include <malloc.h>

static void run_update(void *context)
{
    popularity_schedule *self = context;
    const catalog_address address = {self->shared->data_folder, self->catalog_name};
    const popularity_update_options options = {.cancelled = &self->shared->is_stopping};
    json_object *report;
    error err;
    status result = popularity_update(&report, &address, &options, &err);

    if (result != STATUS_OK)
        error_prefix(&err, "%s: popularity stays as it is: ", address.name);
    if (!self->shared->is_stopping)
        schedule_log_trouble(self->shared->log, &self->told_of_update, result, &err);
    if (json_object_get_boolean(json_member(report, "changed"))) {
        char *line = string_format(
            "%s: popularity, version %" PRId64 ": offers %" PRId64 ", queries %" PRId64,
            address.name, json_member_integer(report, "version"),
            json_member_integer(report, "offers"), json_member_integer(report, "queries"));

        self->shared->log(line);
        free(line);
        malloc_trim(0);
    }
    json_object_put(report);
}

static status find_due_time(popularity_schedule *self, const popularity_state *state, int64_t now,
                            error *err)
{
    slice typed = slice_trim(json_slice(json_member(state->settings, "schedule")));
    slice zone_name = json_slice(json_member(state->settings, "time_zone"));
    int64_t checked_at = json_member_integer(state->latest, "checked_at");
    time_zone *zone = NULL;
    schedule times;
    status result;

    if (!popularity_state_is_enabled(state) || slice_is_ignoring_case(typed, "never"))
        return STATUS_OK;
    if (self->tried_at == 0)
        self->tried_at = checked_at != 0 ? checked_at : now;
    if ((result = schedule_parse(&times, typed, err)) != STATUS_OK ||
        (zone_name.length > 0 && (result = time_zone_open(&zone, zone_name, err)) != STATUS_OK))
        return result;
    self->due_at = schedule_next(&times, zone, MINIMUM(MAXIMUM(checked_at, self->tried_at), now));
    time_zone_free(zone);
    self->settings = slice_hash(json_text(state->settings));
    if (state->latest != NULL && self->settings != self->tried_settings &&
        self->settings != slice_hash(json_slice(json_member(state->latest, "settings"))))
        self->due_at = now;
    return STATUS_OK;
}

static status plan(popularity_schedule *self, catalog *target, int64_t now, error *err)
{
    int64_t mark;
    status result = database_change_mark(&mark, target->db, err);

    if (result != STATUS_OK || (self->is_planned && mark == self->change_mark))
        return result;

    popularity_state state;

    self->due_at = INT64_MAX;
    if ((result = popularity_state_read(&state, target, err)) == STATUS_OK)
        result = find_due_time(self, &state, now, err);
    popularity_state_close(&state);
    self->is_planned = result == STATUS_OK;
    self->change_mark = mark;
    return result;
}

void popularity_schedule_tick(popularity_schedule *self, catalog *target,
                              const schedule_context *shared)
{
    int64_t now = clock_now();
    error err;

    if (!popularity_schedule_is_idle(self))
        return;

    status result = plan(self, target, now, &err);

    if (result != STATUS_OK)
        error_prefix(&err, "%s: search.popularity: ", target->name);
    schedule_log_trouble(shared->log, &self->told, result, &err);
    if (result != STATUS_OK || self->due_at > now || shared->is_stopping)
        return;
    self->shared = shared;
    self->catalog_name = target->name;
    self->thread = task_start(run_update, self);
    if (self->thread != NULL) {
        self->tried_at = now;
        self->tried_settings = self->settings;
        self->is_planned = false;
    }
}
