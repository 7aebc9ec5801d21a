#include "jobs/catalog_schedule.h"

#include "base/clock.h"
#include "base/heap.h"
#include "jobs/expiry_schedule.h"
#include "jobs/popularity_schedule.h"
#include "jobs/rate_schedule.h"
#include "jobs/schedule_log.h"
#include "jobs/task.h"
#include "jobs/timetable.h"
#include "release/import_download.h"
#include "store/workspace.h"

/* Work that has run for SLOW_MS no longer keeps other work from starting, up to the hard limits. */
enum { SLOW_MS = 2000, BRISK_DOWNLOADS = 16, MOST_DOWNLOADS = 128, MOST_BATCHES = 4 };

/* After downtime, a source gets this long to renew its offers before they are withdrawn. */
enum { EXPIRY_GRACE_MS = 10000, EXPIRY_RETRY_SECONDS = 60 };

/* A source that is being downloaded, or waits for a batch. */
typedef struct arrival {
    size_t entry;
    import_download *download;
    task *thread;
} arrival;

/* One import. With no sources, it withdraws what has expired. */
typedef struct batch {
    const catalog_schedule *owner;
    VECTOR(size_t) entries;
    VECTOR(import_download *) downloads;
    task *thread;
    status result;
} batch;

struct catalog_schedule {
    char *name;
    schedule_context *shared;
    catalog *target;
    timetable times;
    planned_work rates;
    expiry_schedule old_events;
    popularity_schedule popularity;
    workspace inbox; /* open while it may hold downloads */
    VECTOR(arrival) arrivals;
    VECTOR(batch *) batches;
    int64_t expiry_rests_until;
    error told;
};

catalog_schedule *catalog_schedule_new(const char *name, schedule_context *shared)
{
    catalog_schedule *self = NEW(catalog_schedule);

    self->name = memory_copy_string(name);
    self->shared = shared;
    return self;
}

static void run_download(void *download)
{
    import_download_run(download);
}

static void run_batch(void *context)
{
    batch *work = context;
    const schedule_context *shared = work->owner->shared;
    const catalog_address address = {shared->data_folder, work->owner->name};
    json_object *report;
    error err;

    work->result = import_downloads(&report, &address, work->downloads.items, work->downloads.count,
                                    shared->is_stopping, &err);
    schedule_log_report(shared->log, address.name, report);
    for (size_t i = 0; work->result != STATUS_OK && i < work->downloads.count; i++)
        schedule_log_failure(shared->log, address.name,
                             import_download_name(work->downloads.items[i]), &err);
    if (work->result != STATUS_OK && work->downloads.count == 0)
        schedule_log_failure(shared->log, address.name, NULL, &err);
    json_object_put(report);
    heap_give_back();
}

static void finish_batch(catalog_schedule *self, batch *done)
{
    for (size_t i = 0; i < done->entries.count; i++) {
        bool counts = !import_download_was_overtaken(done->downloads.items[i]);

        timetable_note_tried(&self->times, done->entries.items[i], counts ? clock_now() : 0);
        import_download_free(done->downloads.items[i]);
    }
    if (done->result != STATUS_OK && done->entries.count == 0)
        self->expiry_rests_until = clock_now() + EXPIRY_RETRY_SECONDS;
    free(done->entries.items);
    free(done->downloads.items);
    free(done);
}

static void reap(catalog_schedule *self)
{
    size_t running = 0;

    for (size_t i = 0; i < self->arrivals.count; i++) {
        task **thread = &self->arrivals.items[i].thread;

        if (*thread != NULL && task_reap(thread))
            self->shared->downloads--;
    }
    for (size_t i = 0; i < self->batches.count; i++) {
        if (task_reap(&self->batches.items[i]->thread))
            finish_batch(self, self->batches.items[i]);
        else
            self->batches.items[running++] = self->batches.items[i];
    }
    self->batches.count = running;
    if (self->arrivals.count + self->batches.count == 0)
        workspace_close(&self->inbox);
}

static status start_downloads(catalog_schedule *self, int64_t now, error *err)
{
    size_t brisk = 0;
    status result;

    for (size_t i = 0; i < self->arrivals.count; i++) {
        const task *thread = self->arrivals.items[i].thread;

        brisk += thread != NULL && task_age_ms(thread) < SLOW_MS;
    }
    for (size_t i = 0; i < self->times.entries.count; i++) {
        if (self->times.entries.items[i].due_at > now)
            continue;

        json_object *state = self->times.entries.items[i].state;
        bool is_remote = json_member(json_member(state, "settings"), "url") != NULL;

        if (is_remote && (brisk >= BRISK_DOWNLOADS || self->shared->downloads >= MOST_DOWNLOADS))
            continue;
        if (self->inbox.folder == NULL &&
            (result = workspace_open(&self->inbox, self->target, err)) != STATUS_OK) {
            workspace_close(&self->inbox);
            return result;
        }

        arrival next = {
            i, import_download_new(state, self->inbox.folder, self->shared->is_stopping), NULL};

        if (is_remote && (next.thread = task_start(run_download, next.download)) != NULL) {
            self->shared->downloads++;
            brisk++;
        }
        VECTOR_PUSH(&self->arrivals, next);
        timetable_note_started(&self->times, i);
    }
    return STATUS_OK;
}

static bool has_expired_source(const catalog_schedule *self, int64_t now)
{
    size_t expired = 0;

    for (size_t i = 0; i < self->times.entries.count; i++)
        expired += self->times.entries.items[i].expires_at <= now;
    for (size_t i = 0; i < self->arrivals.count; i++) {
        const arrival *coming = &self->arrivals.items[i];

        expired -= self->times.entries.items[coming->entry].expires_at <= now &&
                   coming->thread != NULL && task_age_ms(coming->thread) < EXPIRY_GRACE_MS;
    }
    return expired > 0 && now >= self->expiry_rests_until;
}

static void start_batch(catalog_schedule *self, int64_t now)
{
    size_t running = self->batches.count;
    size_t waiting = 0;

    /* A download that was cancelled has not failed. */
    if (atomic_load(self->shared->is_stopping))
        return;
    if (running == MOST_BATCHES ||
        (running > 0 && task_age_ms(self->batches.items[running - 1]->thread) < SLOW_MS))
        return;

    batch *work = NEW(batch);

    work->owner = self;
    for (size_t i = 0; i < self->arrivals.count; i++) {
        arrival next = self->arrivals.items[i];

        if (next.thread != NULL) {
            self->arrivals.items[waiting++] = next;
            continue;
        }
        VECTOR_PUSH(&work->entries, next.entry);
        VECTOR_PUSH(&work->downloads, next.download);
    }
    self->arrivals.count = waiting;
    if (work->entries.count > 0 || (running == 0 && has_expired_source(self, now))) {
        if ((work->thread = task_start(run_batch, work)) != NULL) {
            VECTOR_PUSH(&self->batches, work);
            return;
        }
        run_batch(work);
    }
    finish_batch(self, work);
}

void catalog_schedule_tick(catalog_schedule *self)
{
    int64_t now = clock_now();
    status result = STATUS_OK;
    error err;

    reap(self);
    if (self->target == NULL)
        result = catalog_open(&self->target, self->shared->data_folder, slice_of(self->name),
                              CATALOG_EXISTING, &err);
    if (self->target != NULL)
        result = timetable_refresh(&self->times, self->target, now, &err);
    if (result == STATUS_OK || result == STATUS_INVALID) {
        status started = start_downloads(self, now, &err);

        result = started != STATUS_OK ? started : result;
        start_batch(self, now);
    }
    if (result != STATUS_OK)
        error_prefix(&err, "%s: ", self->name);
    schedule_log_trouble(self->shared->log, &self->told, result, &err);
    if (self->target == NULL)
        return;
    rate_schedule_tick(&self->rates, self->target, self->shared);
    expiry_schedule_tick(&self->old_events, self->target, self->shared);
    popularity_schedule_tick(&self->popularity, self->target, self->shared);
}

bool catalog_schedule_close(catalog_schedule *self)
{
    reap(self);
    for (size_t i = 0; i < self->arrivals.count; i++) {
        if (self->arrivals.items[i].thread != NULL)
            return false;
    }
    if (self->batches.count > 0 || !planned_work_is_idle(&self->rates) ||
        !planned_work_is_idle(&self->old_events.work) ||
        !planned_work_is_idle(&self->popularity.work))
        return false;
    for (size_t i = 0; i < self->arrivals.count; i++)
        import_download_free(self->arrivals.items[i].download);
    free(self->arrivals.items);
    free(self->batches.items);
    workspace_close(&self->inbox);
    timetable_free(&self->times);
    catalog_close(self->target);
    free(self->name);
    free(self);
    return true;
}
