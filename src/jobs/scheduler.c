#include "jobs/scheduler.h"

#include "jobs/catalog_finder.h"
#include "jobs/catalog_schedule.h"
#include "jobs/schedule_log.h"
#include "jobs/watcher.h"

#include <unistd.h>

enum { TICK_MS = 100, NAP_MS = 10, STOP_WAIT_MS = 1000 };

struct scheduler {
    schedule_context shared;
    watcher thread;

    /* The rest is that thread's. */
    catalog_finder finder;
    folder_lock leadership;
    VECTOR(catalog_schedule *) catalogs;
    error told;
};

/* STATUS_OK, without the lock, while there is no catalog or another server has the job. */
static status take_the_lead(scheduler *self, error *err)
{
    char *folder = string_format("%s/catalogs", self->shared.data_folder);
    status result = STATUS_OK;

    if (!self->leadership.held && files_exist(folder))
        result = folder_lock_take(&self->leadership, folder, LOCK_EXCLUSIVE_IF_FREE, err);
    free(folder);
    return result == STATUS_CONFLICT ? STATUS_OK : result;
}

static void add_catalog(void *context, const char *name)
{
    scheduler *self = context;

    VECTOR_PUSH(&self->catalogs, catalog_schedule_new(name, &self->shared));
}

static void tick(scheduler *self)
{
    error err;
    status result = take_the_lead(self, &err);

    if (result == STATUS_OK && self->leadership.held)
        result =
            catalog_finder_look(&self->finder, self->shared.data_folder, add_catalog, self, &err);
    schedule_log_trouble(self->shared.log, &self->told, result, &err);
    for (size_t i = 0; i < self->catalogs.count; i++)
        catalog_schedule_tick(self->catalogs.items[i]);
}

static void run(void *context)
{
    scheduler *self = context;

    watcher_lower_priority();
    do
        tick(self);
    while (watcher_pause(&self->thread, TICK_MS));
    for (size_t i = 0; i < self->catalogs.count; i++) {
        while (!catalog_schedule_close(self->catalogs.items[i]))
            usleep(NAP_MS * 1000);
    }
    free(self->catalogs.items);
    catalog_finder_close(&self->finder);
    folder_lock_release(&self->leadership);
}

status scheduler_start(scheduler **out, const char *data_folder, scheduler_log log, error *err)
{
    scheduler *self = NEW(scheduler);

    self->shared.data_folder = data_folder;
    self->shared.log = log;
    self->shared.is_stopping = &self->thread.is_stopping;

    status result = watcher_start(&self->thread, run, self, "for the schedules", err);

    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        free(self);
    return result;
}

bool scheduler_stop(scheduler *self)
{
    if (!watcher_stop_within(&self->thread, STOP_WAIT_MS))
        return false;
    free(self);
    return true;
}
