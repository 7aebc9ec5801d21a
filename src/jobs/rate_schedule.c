#include "jobs/rate_schedule.h"

#include "base/clock.h"
#include "base/schedule.h"
#include "release/rates.h"

#include <inttypes.h>

/* A failure does not leave yesterday's rates until tomorrow. */
enum { RETRY_SECONDS = 15 * SECONDS_PER_MINUTE };

static void run_update(void *context)
{
    const planned_work *self = context;
    const catalog_address address = {self->shared->data_folder, self->catalog_name};
    const rates_update_options options = {.author = "schedule",
                                          .cancelled = self->shared->is_stopping};
    json_object *report;
    buffer line = {0};
    error err;

    if (rates_update(&report, &address, &options, &err) == STATUS_OK)
        buffer_printf(&line, "%s: rates of %s: %" PRId64 " changed, %" PRId64 " held", address.name,
                      json_member_string(report, "date"), json_member_integer(report, "changed"),
                      json_member_integer(report, "held"));
    else
        buffer_printf(&line, "%s: the rates stay as they are: %s", address.name, err.message);
    if (json_member(report, "webhook_error") != NULL)
        buffer_printf(&line, "; the webhook failed: %s",
                      json_member_string(report, "webhook_error"));
    self->shared->log(buffer_string(&line));
    buffer_free(&line);
    json_object_put(report);
}

static status plan(planned_work *self, catalog *target, int64_t now, error *err)
{
    json_object *state = NULL;
    status result = rates_read_state(&state, target, err);
    json_object *fetch = json_member(json_member(state, "rates"), "fetch");
    slice zone_name = json_slice(json_member(fetch, "time_zone"));
    int64_t last = MINIMUM(MAXIMUM(json_member_integer(state, "checked_at"), self->tried_at), now);
    time_zone *zone = NULL;
    schedule times;

    if (result == STATUS_OK && json_member(fetch, "schedule") != NULL &&
        (result = schedule_parse(&times, json_slice(json_member(fetch, "schedule")), err)) ==
            STATUS_OK &&
        (zone_name.length == 0 || (result = time_zone_open(&zone, zone_name, err)) == STATUS_OK)) {
        self->due_at = last == 0 ? now : schedule_next(&times, zone, last);
        if (json_member(state, "error") != NULL)
            self->due_at = MINIMUM(self->due_at, last + RETRY_SECONDS);
    }
    time_zone_free(zone);
    json_object_put(state);
    return result;
}

static status read_mark(int64_t *out, catalog *target, error *err)
{
    return database_change_mark(out, target->db, err);
}

void rate_schedule_tick(planned_work *self, catalog *target, const schedule_context *shared)
{
    static const work_kind kind = {"pricing.rates.fetch", read_mark, plan, run_update};

    planned_work_tick(self, &kind, target, shared);
}
