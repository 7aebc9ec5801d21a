#include "jobs/deliverer.h"

#include "jobs/catalog_finder.h"
#include "jobs/courier.h"
#include "jobs/watcher.h"

enum { IDLE_TICK_MS = 100, BUSY_TICK_MS = 20 };

typedef struct followed_catalog {
    char *name;
    courier *worker; /* NULL until it could be opened */
    uint64_t told;   /* a hash of the failure that was last logged, or zero */
} followed_catalog;

struct deliverer {
    const char *data_folder;
    scheduler_log log;
    watcher thread;

    /* The rest is that thread's. */
    catalog_finder finder;
    uint64_t told;
    VECTOR(followed_catalog) catalogs;
};

/* A failure is told when it starts, not at every tick. */
static void tell(const deliverer *self, uint64_t *told, const char *place, status result,
                 const error *err)
{
    uint64_t trouble = result != STATUS_OK ? slice_hash(slice_of(err->message)) : 0;

    if (trouble != 0 && trouble != *told) {
        char *line = string_format("%s: cannot deliver prices: %s", place, err->message);

        self->log(line);
        free(line);
    }
    *told = trouble;
}

static void add_catalog(void *context, const char *name)
{
    deliverer *self = context;

    VECTOR_PUSH(&self->catalogs, (followed_catalog){.name = memory_copy_string(name)});
}

/* Whether any catalog is busy. */
static bool tick(deliverer *self)
{
    bool is_busy = false;
    error err;

    tell(self, &self->told, self->data_folder,
         catalog_finder_look(&self->finder, self->data_folder, add_catalog, self, &err), &err);
    for (size_t i = 0; i < self->catalogs.count; i++) {
        followed_catalog *followed = &self->catalogs.items[i];
        const catalog_address address = {self->data_folder, followed->name};
        courier_activity activity = COURIER_IDLE;
        status result = STATUS_OK;

        if (followed->worker == NULL)
            result = courier_open(&followed->worker, &address, self->log, false, &err);
        if (result == STATUS_OK)
            result = courier_tick(&activity, followed->worker, &err);
        tell(self, &followed->told, followed->name, result, &err);
        is_busy |= result == STATUS_OK && activity == COURIER_BUSY;
    }
    return is_busy;
}

static void run(void *context)
{
    deliverer *self = context;

    watcher_lower_priority();
    while (watcher_pause(&self->thread, tick(self) ? BUSY_TICK_MS : IDLE_TICK_MS))
        continue;
    for (size_t i = 0; i < self->catalogs.count; i++)
        courier_cancel(self->catalogs.items[i].worker);
    for (size_t i = 0; i < self->catalogs.count; i++) {
        courier_close(self->catalogs.items[i].worker);
        free(self->catalogs.items[i].name);
    }
    free(self->catalogs.items);
    catalog_finder_close(&self->finder);
}

status deliverer_start(deliverer **out, const char *data_folder, scheduler_log log, error *err)
{
    deliverer *self = NEW(deliverer);

    self->data_folder = data_folder;
    self->log = log;

    status result = watcher_start(&self->thread, run, self, "for the deliveries", err);

    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        free(self);
    return result;
}

void deliverer_stop(deliverer *self)
{
    if (self == NULL)
        return;
    watcher_stop(&self->thread);
    free(self);
}
