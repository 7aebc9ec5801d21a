#include "jobs/tree_warmer.h"

#include "jobs/catalog_finder.h"
#include "jobs/watcher.h"
#include "navigation/tree_reading.h"

enum { TICK_MS = 20, TICKS_PER_OPENING = 25 };

typedef struct warmed_catalog {
    char *name;
    served_catalog *served; /* NULL until it could be opened */
    tree_warmth warmth;
    size_t ticks;
} warmed_catalog;

struct tree_warmer {
    navigator *navigation;
    const char *data_folder;
    watcher thread;
    VECTOR(warmed_catalog) catalogs;
};

static void add_catalog(void *context, const char *name)
{
    tree_warmer *self = context;

    VECTOR_PUSH(&self->catalogs, (warmed_catalog){.name = memory_copy_string(name)});
}

/* One that cannot be opened, such as for want of a release, is not tried at every tick. */
static void look_at(tree_warmer *self, warmed_catalog *watched)
{
    error ignored;

    if (watched->served == NULL && watched->ticks++ % TICKS_PER_OPENING == 0)
        (void)search_service_catalog(&watched->served, self->navigation->service,
                                     slice_of(watched->name), &ignored);
    if (watched->served != NULL)
        tree_reading_warm(&watched->warmth, self->navigation, watched->served,
                          &self->thread.is_stopping);
}

static void run(void *context)
{
    tree_warmer *self = context;
    catalog_finder finder = {0};
    error ignored; /* the scheduler looks for catalogs too, and tells of a failure */

    do {
        (void)catalog_finder_look(&finder, self->data_folder, add_catalog, self, &ignored);
        for (size_t i = 0; i < self->catalogs.count && !self->thread.is_stopping; i++)
            look_at(self, &self->catalogs.items[i]);
        tree_shelf_sweep(self->navigation->trees);
    } while (watcher_pause(&self->thread, TICK_MS));
    catalog_finder_close(&finder);
}

status tree_warmer_start(tree_warmer **out, navigator *navigation, const char *data_folder,
                         error *err)
{
    tree_warmer *self = NEW(tree_warmer);

    self->navigation = navigation;
    self->data_folder = data_folder;

    status result = watcher_start(&self->thread, run, self, "for the category trees", err);

    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        free(self);
    return result;
}

void tree_warmer_stop(tree_warmer *self)
{
    if (self == NULL)
        return;
    watcher_stop(&self->thread);
    for (size_t i = 0; i < self->catalogs.count; i++)
        free(self->catalogs.items[i].name);
    free(self->catalogs.items);
    free(self);
}
