#include "jobs/index_watcher.h"

#include "base/clock.h"
#include "jobs/catalog_finder.h"
#include "jobs/watcher.h"
#include "release/index_mend.h"

enum { TICK_MS = 1000, RETRY_SECONDS = 60 };

typedef struct watched_index {
    char *catalog_name;
    char *folder;   /* NULL until the catalog could be opened */
    uint64_t stamp; /* of the folder, when it was last checked */
    index_mender mender;
    bool is_sound;
    int64_t retry_at; /* unless it is, on clock_microseconds */
} watched_index;

struct index_watcher {
    const char *data_folder;
    void (*log)(const char *message);
    watcher thread;
    VECTOR(watched_index) indexes;
};

static void add_catalog(void *context, const char *name)
{
    index_watcher *self = context;

    VECTOR_PUSH(&self->indexes,
                (watched_index){.catalog_name = memory_copy_string(name), .mender.log = self->log});
}

static char *find_index_folder(const catalog_address *address)
{
    catalog *target;
    error ignored;

    if (catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING,
                     &ignored) != STATUS_OK)
        return NULL;

    char *folder = memory_copy_string(target->index_folder);

    catalog_close(target);
    return folder;
}

static void look_at(const index_watcher *self, watched_index *watched)
{
    const catalog_address address = {.data_folder = self->data_folder,
                                     .name = watched->catalog_name};

    if (watched->folder == NULL && (watched->folder = find_index_folder(&address)) == NULL)
        return;

    uint64_t stamp = files_stamp_all(watched->folder);

    if (stamp == watched->stamp && (watched->is_sound || clock_microseconds() < watched->retry_at))
        return;
    watched->stamp = stamp;
    watched->is_sound = index_mend(&watched->mender, &address);
    watched->retry_at = clock_microseconds() + RETRY_SECONDS * MICROSECONDS_PER_SECOND;
}

static void run(void *context)
{
    index_watcher *self = context;
    catalog_finder finder = {0};
    error ignored; /* the scheduler looks for catalogs too, and tells of a failure */

    /* The first look waits a while, so as not to read the files beside the first search. */
    while (watcher_pause(&self->thread, TICK_MS)) {
        (void)catalog_finder_look(&finder, self->data_folder, add_catalog, self, &ignored);
        for (size_t i = 0; i < self->indexes.count && !self->thread.is_stopping; i++)
            look_at(self, &self->indexes.items[i]);
    }
    catalog_finder_close(&finder);
}

status index_watcher_start(index_watcher **out, const char *data_folder,
                           void (*log)(const char *message), error *err)
{
    index_watcher *self = NEW(index_watcher);

    self->data_folder = data_folder;
    self->log = log;

    status result = watcher_start(&self->thread, run, self, "to watch the indexes", err);

    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        free(self);
    return result;
}

void index_watcher_stop(index_watcher *self)
{
    if (self == NULL)
        return;
    watcher_stop(&self->thread);
    for (size_t i = 0; i < self->indexes.count; i++) {
        free(self->indexes.items[i].catalog_name);
        free(self->indexes.items[i].folder);
    }
    free(self->indexes.items);
    free(self);
}
