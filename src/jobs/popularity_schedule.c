#include "jobs/popularity_schedule.h"

#include "base/clock.h"
#include "base/heap.h"
#include "base/schedule.h"
#include "jobs/schedule_log.h"
#include "release/popularity.h"
#include "search/search_settings.h"
#include "store/config.h"

#include <inttypes.h>

static void run_update(void *context)
{
    popularity_schedule *self = context;
    const schedule_context *shared = self->work.shared;
    const catalog_address address = {shared->data_folder, self->work.catalog_name};
    const popularity_update_options options = {.cancelled = shared->is_stopping};
    json_object *report;
    error err;
    status result = popularity_update(&report, &address, &options, &err);

    if (result != STATUS_OK)
        error_prefix(&err, "%s: popularity stays as it is: ", address.name);
    if (!*shared->is_stopping)
        schedule_log_trouble(shared->log, &self->told_of_update, result, &err);
    if (json_object_get_boolean(json_member(report, "changed"))) {
        char *line = string_format(
            "%s: popularity, version %" PRId64 ": offers %" PRId64 ", queries %" PRId64,
            address.name, json_member_integer(report, "version"),
            json_member_integer(report, "offers"), json_member_integer(report, "queries"));

        shared->log(line);
        free(line);
        heap_give_back();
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

    /* A time that passed while no server ran is due once, if there are scores to decay. */
    if (self->work.tried_at == 0)
        self->work.tried_at = checked_at != 0 ? checked_at : now;
    if ((result = schedule_parse(&times, typed, err)) != STATUS_OK ||
        (zone_name.length > 0 && (result = time_zone_open(&zone, zone_name, err)) != STATUS_OK))
        return result;
    self->work.due_at =
        schedule_next(&times, zone, MINIMUM(MAXIMUM(checked_at, self->work.tried_at), now));
    time_zone_free(zone);
    self->settings = slice_hash(json_text(state->settings));
    if (state->latest != NULL && self->settings != self->tried_settings &&
        self->settings != slice_hash(json_slice(json_member(state->latest, "settings"))))
        self->work.due_at = now;
    return STATUS_OK;
}

static status plan(planned_work *work, catalog *target, int64_t now, error *err)
{
    popularity_state state;
    status result = popularity_state_read(&state, target, err);

    if (result == STATUS_OK)
        result = find_due_time((popularity_schedule *)work, &state, now, err);
    popularity_state_close(&state);
    return result;
}

/* The section may be large, so it is not read again after each write. */
static status read_mark(int64_t *out, catalog *target, error *err)
{
    return config_section_revision(out, target, SEARCH_SECTION, err);
}

void popularity_schedule_tick(popularity_schedule *self, catalog *target,
                              const schedule_context *shared)
{
    static const work_kind kind = {"search.popularity", read_mark, plan, run_update};

    if (planned_work_tick(&self->work, &kind, target, shared))
        self->tried_settings = self->settings;
}
