#include "jobs/jobs.h"

#include "base/clock.h"
#include "jobs/courier.h"
#include "jobs/delivery_target.h"
#include "jobs/job_report.h"
#include "jobs/job_runner.h"
#include "store/pause.h"

#include <unistd.h>

/* The last is what a server needs to act on a change, which may end a failure that is on record. */
enum { TICK_MS = 5, WATCH_MS = 100, GRACE_MS = 1000 };

typedef struct overview {
    catalog *owner;
    database *jobs; /* NULL if the catalog never had one */
    view_name basis;
    delivery_targets targets;
    size_t working; /* of the targets that were described: neither up to date nor stuck */
    size_t stuck;
} overview;

static status overview_open(overview *out, const catalog_address *address, error *err)
{
    status result = catalog_open(&out->owner, address->data_folder, slice_of(address->name),
                                 CATALOG_EXISTING, err);

    if (result == STATUS_OK &&
        (result = price_basis_read(&out->basis, out->owner, err)) == STATUS_OK &&
        (result = delivery_targets_read(&out->targets, out->owner, err)) == STATUS_OK)
        result = job_store_open(&out->jobs, out->owner->folder, CATALOG_EXISTING, err);
    return result;
}

static void overview_close(overview *self)
{
    delivery_targets_free(&self->targets);
    database_close(self->jobs);
    catalog_close(self->owner);
}

/* The plan is read before its job, so that a target never looks up to date too early. */
static status describe_target(json_object *out, overview *self, const delivery_target *target,
                              error *err)
{
    delivery_state state;
    job running = {0};
    json_object *report = NULL;
    status result = delivery_state_read(&state, self->jobs, target, err);

    if (result == STATUS_OK && self->jobs != NULL)
        result = job_load_running(&running, self->jobs, delivery_subject(target), err);
    if (result == STATUS_OK && running.id != 0)
        result = job_report_one(&report, self->jobs, running.id, err);

    bool is_stuck = state.trouble.message[0] != '\0';
    bool is_due = delivery_state_cause(&state, self->basis, clock_now()) != NULL;
    const char *failure = is_stuck ? state.trouble.message : json_member_string(report, "error");
    const char *word = is_due ? "due" : "up_to_date";
    error pause;

    if (running.id != 0)
        word = "sending";
    if (pause_check(self->owner, &pause) == STATUS_CONFLICT)
        failure = pause.message;
    for (size_t i = 0; i < running.tasks.count; i++)
        is_stuck |= running.tasks.items[i].failures >= JOB_STUCK_FAILURES;
    self->stuck += is_stuck;
    self->working += !is_stuck && (is_due || running.id != 0);
    json_set_string(out, "channel", target->channel);
    json_set_string(out, "type", delivery_kind_name(target->kind));
    json_set_string(out, "target", target->label);
    if (failure != NULL)
        word = failure == pause.message ? "paused" : "failing";
    json_set_string(out, "state", word);
    json_set_integer(out, "prices", state.prices);
    json_set_integer(out, "too_large", state.too_large);
    json_set_integer(out, "waiting",
                     json_member_integer(report, "total") - json_member_integer(report, "done"));
    json_object_object_add(out, "job", json_object_get(json_member(report, "id")));
    json_set_time(out, "priced_at", state.priced_at);
    json_set_time(out, "next_change_at", state.holds_until != INT64_MAX ? state.holds_until : 0);
    json_set_string(out, "error", failure);
    json_object_put(report);
    free(running.tasks.items);
    return result;
}

static status describe(json_object **out, overview *self, const catalog_address *address,
                       int64_t limit, error *err)
{
    status result = overview_open(self, address, err);
    json_object *jobs = NULL;

    *out = json_object_new_object();

    json_object *targets = json_add_array(*out, "targets");

    for (size_t i = 0; result == STATUS_OK && i < self->targets.list.count; i++)
        result =
            describe_target(json_append_object(targets), self, &self->targets.list.items[i], err);
    if (result == STATUS_OK)
        result = job_report_list(&jobs, self->jobs, limit, err);
    json_object_object_add(*out, "jobs", jobs);
    overview_close(self);
    return result;
}

status jobs_list(json_object **out, const catalog_address *address, int64_t limit, error *err)
{
    return describe(out, &(overview){0}, address, limit, err);
}

status jobs_show(json_object **out, const catalog_address *address, slice id, error *err)
{
    overview self = {0};
    int64_t number;

    *out = NULL;
    if (!slice_to_integer(&number, id))
        return error_set(err, STATUS_NOT_FOUND, "there is no job \"%.*s\"; a job's id is a number",
                         SLICE_ARGUMENTS(slice_excerpt(id)));

    status result = overview_open(&self, address, err);

    if (result == STATUS_OK)
        result = job_report_one(out, self.jobs, number, err);
    overview_close(&self);
    return result;
}

/* Whether the process that is delivering has done what it can. */
static status watch(bool *is_over, const catalog_address *address, int64_t waited_ms, error *err)
{
    overview seen = {0};
    json_object *unused;
    status result = describe(&unused, &seen, address, 0, err);

    json_object_put(unused);
    *is_over = seen.basis.release == 0 ||
               (seen.working == 0 && (seen.stuck == 0 || waited_ms >= GRACE_MS));
    return result;
}

status jobs_run_due(json_object **out, const catalog_address *address, int64_t limit, error *err)
{
    const int64_t started_at = clock_microseconds();
    courier *worker;
    status result = courier_open(&worker, address, NULL, true, err);

    for (bool is_over = false; result == STATUS_OK && !is_over;) {
        courier_activity activity;

        result = courier_tick(&activity, worker, err);
        is_over = activity == COURIER_IDLE;
        if (result == STATUS_OK && activity == COURIER_STANDING_BY)
            result = watch(&is_over, address, (clock_microseconds() - started_at) / 1000, err);
        if (!is_over)
            usleep((activity == COURIER_BUSY ? TICK_MS : WATCH_MS) * 1000);
    }
    courier_close(worker);
    *out = NULL;
    return result == STATUS_OK ? jobs_list(out, address, limit, err) : result;
}

static status ask_for_resend(json_object *asked, overview *self, slice channel_name, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < self->targets.list.count; i++) {
        const delivery_target *target = &self->targets.list.items[i];

        if (channel_name.length > 0 && !slice_is(channel_name, target->channel))
            continue;
        if (self->jobs == NULL)
            result = job_store_open(&self->jobs, self->owner->folder, CATALOG_CREATE, err);
        if (result == STATUS_OK &&
            (result = job_subject_restart(self->jobs, delivery_subject(target), err)) == STATUS_OK)
            result = describe_target(json_append_object(asked), self, target, err);
    }
    return result;
}

status jobs_resend(json_object **out, const catalog_address *address, slice channel_name,
                   error *err)
{
    overview self = {0};
    status result = overview_open(&self, address, err);

    *out = json_object_new_object();

    json_object *asked = json_add_array(*out, "targets");

    if (result == STATUS_OK)
        result = ask_for_resend(asked, &self, channel_name, err);
    overview_close(&self);
    if (result != STATUS_OK || json_length(asked) > 0)
        return result;
    if (channel_name.length == 0)
        return error_set(err, STATUS_NOT_FOUND,
                         "no channel has a target; give one `deliver` with `aisle apply`");
    return error_set(err, STATUS_NOT_FOUND,
                     "no channel \"%.*s\" has a target; `aisle jobs` lists the targets",
                     SLICE_ARGUMENTS(slice_excerpt(channel_name)));
}
