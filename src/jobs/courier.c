#include "jobs/courier.h"

#include "jobs/delivery_roster.h"
#include "jobs/job_report.h"
#include "jobs/task.h"
#include "store/pause.h"

#include <unistd.h>

enum { NO_MARK = -1, NAP_MS = 5 };

/* A plan prices every offer, so live changes gather for a while. */
enum { LIVE_CHANGES_MS = 1000 };

/* A failure that is too costly to repeat at every tick. It is reported until a success. */
typedef struct setback {
    status result;
    error trouble;
    int64_t failures;
    int64_t retry_at_ms;
} setback;

struct courier {
    char *data_folder;
    catalog *owner;
    int64_t catalog_mark;
    view_name basis;
    bool is_paused;
    delivery_targets targets;
    bool is_behind; /* the roster has yet to follow those two */
    int64_t follows_changes_at_ms;
    setback view_setback;

    folder_lock leadership;
    int64_t jobs_mark;
    delivery_roster roster;

    /* The catalog's webhook is called on a thread of its own, so that it delays no target. */
    task *alerting;
    bool owes_alerts;
    status alert_result; /* this and the next are that thread's while it runs */
    error alert_trouble;
    setback alert_setback;
    atomic_bool is_closing;
};

static void setback_note(setback *self, status result, const error *err)
{
    int64_t failures = self->failures + 1;

    *self = result == STATUS_OK ? (setback){0}
                                : (setback){result, *err, failures, job_retry_time_ms(failures)};
}

static status setback_report(const setback *self, error *err)
{
    if (self->result != STATUS_OK)
        *err = self->trouble;
    return self->result;
}

status courier_open(courier **out, const catalog_address *address, scheduler_log log, bool gives_up,
                    error *err)
{
    catalog *owner;
    status result =
        catalog_open(&owner, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *out = NULL;
    if (result != STATUS_OK)
        return result;
    *out = NEW(courier);
    (*out)->data_folder = memory_copy_string(address->data_folder);
    (*out)->owner = owner;
    (*out)->catalog_mark = NO_MARK;
    (*out)->jobs_mark = NO_MARK;
    (*out)->roster = (delivery_roster){.owner = owner, .log = log, .gives_up = gives_up};
    return STATUS_OK;
}

void courier_cancel(courier *self)
{
    if (self == NULL)
        return;
    atomic_store(&self->is_closing, true);
    delivery_roster_cancel(&self->roster);
}

void courier_close(courier *self)
{
    if (self == NULL)
        return;
    courier_cancel(self);
    delivery_roster_close(&self->roster);
    while (!task_reap(&self->alerting))
        usleep(NAP_MS * 1000);
    database_close(self->roster.jobs);
    folder_lock_release(&self->leadership);
    delivery_targets_free(&self->targets);
    catalog_close(self->owner);
    free(self->data_folder);
    free(self);
}

static status read_catalog(courier *self, error *err)
{
    int64_t mark;
    view_name basis;
    status result = database_change_mark(&mark, self->owner->db, err);

    if (result != STATUS_OK || mark == self->catalog_mark ||
        (result = price_basis_read(&basis, self->owner, err)) != STATUS_OK)
        return result;
    if ((result = pause_check(self->owner, err)) != STATUS_OK && result != STATUS_CONFLICT)
        return result;
    self->is_paused = result == STATUS_CONFLICT;
    if (basis.pricing_version != self->basis.pricing_version) {
        delivery_targets fresh = {0};

        if ((result = delivery_targets_read(&fresh, self->owner, err)) != STATUS_OK) {
            delivery_targets_free(&fresh);
            return result;
        }
        delivery_targets_free(&self->targets);
        self->targets = fresh;
    }
    if (!price_basis_equals(basis, self->basis))
        self->is_behind = basis.release != 0;
    if (basis.release != self->basis.release ||
        basis.pricing_version != self->basis.pricing_version) {
        self->follows_changes_at_ms = 0;
        self->view_setback.retry_at_ms = 0;
    }
    self->basis = basis;
    self->catalog_mark = mark;
    return STATUS_OK;
}

/* A catalog that never had a target gets no files. STATUS_CONFLICT: another process has the job. */
static status take_the_lead(courier *self, error *err)
{
    arena pool = {0};
    const char *folder = delivery_folder(self->owner->folder, &pool);
    status result = STATUS_OK;

    if (!self->leadership.held && (self->targets.list.count > 0 || files_exist(folder)) &&
        (result = files_make_folder(folder, err)) == STATUS_OK)
        result = folder_lock_take(&self->leadership, folder, LOCK_EXCLUSIVE_IF_FREE, err);
    if (self->leadership.held)
        result = job_store_open(&self->roster.jobs, self->owner->folder, CATALOG_CREATE, err);
    arena_free(&pool);
    return result;
}

static status catch_up(courier *self, error *err)
{
    view *live = NULL;
    status result = STATUS_OK;

    if (job_clock_ms() < self->view_setback.retry_at_ms)
        return setback_report(&self->view_setback, err);
    if (job_clock_ms() < self->follows_changes_at_ms)
        return STATUS_OK;
    self->follows_changes_at_ms = job_clock_ms() + LIVE_CHANGES_MS;
    if (self->targets.list.count > 0)
        result = view_open(&live, self->owner, VIEW_LIVE, self->roster.live, err);
    setback_note(&self->view_setback, result, err);
    if (result != STATUS_OK)
        return result;

    /* A view with later rules than the targets' waits for the next tick, which reads both again. */
    if ((live == NULL || live->pricing_version == self->basis.pricing_version) &&
        (result = delivery_roster_follow(&self->roster, &self->targets, live, err)) == STATUS_OK)
        self->is_behind = false;
    view_release(live);
    return result;
}

static status read_jobs(courier *self, error *err)
{
    database *jobs = self->roster.jobs;
    json_object *restarting;
    int64_t mark;
    status result = database_change_mark(&mark, jobs, err);

    if (result != STATUS_OK || mark == self->jobs_mark ||
        (result = job_alerts_are_owed(&self->owes_alerts, jobs, err)) != STATUS_OK ||
        (result = job_subject_list(&restarting, jobs, DELIVERY_KIND, true, err)) != STATUS_OK)
        return result;
    for (size_t i = 0; i < json_length(restarting); i++)
        delivery_roster_wake(&self->roster, json_slice(json_member(
                                                json_object_array_get_idx(restarting, i), "name")));
    json_object_put(restarting);
    self->jobs_mark = mark;
    return STATUS_OK;
}

static void send_alerts(void *context)
{
    courier *self = context;
    error *err = &self->alert_trouble;
    catalog *owner;
    database *jobs = NULL;
    status result =
        catalog_open(&owner, self->data_folder, slice_of(self->owner->name), CATALOG_EXISTING, err);

    if (result == STATUS_OK &&
        (result = job_store_open(&jobs, owner->folder, CATALOG_CREATE, err)) == STATUS_OK)
        result = job_alerts_send(owner, jobs, &self->is_closing, err);
    self->alert_result = result;
    database_close(jobs);
    catalog_close(owner);
}

static status follow_jobs(courier *self, error *err)
{
    if (self->alerting != NULL && task_reap(&self->alerting))
        setback_note(&self->alert_setback, self->alert_result, &self->alert_trouble);

    status result = read_jobs(self, err);

    if (result != STATUS_OK)
        return result;
    if (self->alerting == NULL && self->owes_alerts &&
        job_clock_ms() >= self->alert_setback.retry_at_ms)
        self->alerting = task_start(send_alerts, self);
    return setback_report(&self->alert_setback, err);
}

status courier_tick(courier_activity *out, courier *self, error *err)
{
    status result = read_catalog(self, err);

    *out = COURIER_IDLE;
    if (self->is_paused)
        return self->targets.list.count > 0 ? pause_check(self->owner, err) : result;
    if (result == STATUS_OK && self->roster.jobs == NULL)
        result = take_the_lead(self, err);
    *out = result == STATUS_CONFLICT ? COURIER_STANDING_BY : COURIER_IDLE;
    if (self->roster.jobs == NULL)
        return result == STATUS_CONFLICT ? STATUS_OK : result;
    if (result == STATUS_OK && self->is_behind)
        result = catch_up(self, err);

    /* Whatever went wrong with the next release, the work on this one goes on. */
    bool is_busy;
    error ignored;
    status later =
        delivery_roster_tick(&is_busy, &self->roster, result == STATUS_OK ? err : &ignored);

    result = result == STATUS_OK ? later : result;
    later = follow_jobs(self, result == STATUS_OK ? err : &ignored);
    if (is_busy || self->is_behind || self->owes_alerts || self->alerting != NULL)
        *out = COURIER_BUSY;
    else if (self->roster.unrecorded.message[0] != '\0')
        return error_copy(err, STATUS_SYSTEM, &self->roster.unrecorded);
    return result == STATUS_OK ? later : result;
}
