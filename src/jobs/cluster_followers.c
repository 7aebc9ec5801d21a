#include "jobs/cluster_followers.h"

#include "jobs/catalog_finder.h"
#include "jobs/control_courier.h"
#include "jobs/watcher.h"
#include "opensearch/cluster.h"
#include "search/reading.h"

enum { TICK_MS = 100 };

/* One that has not named a cluster so far. */
typedef struct watched_catalog {
    char *name; /* NULL once it is followed */
    catalog *store;
    int64_t change_mark;
} watched_catalog;

struct cluster_followers {
    follower_options options;
    watcher thread;
    pthread_mutex_t lock; /* guards the next */
    VECTOR(cluster_follower *) followers;

    /* The rest is that thread's. */
    catalog_finder finder;
    VECTOR(watched_catalog) watched;
};

/* NULL if there is no thread for it. */
static cluster_follower *follower_of(cluster_followers *self, slice name)
{
    cluster_follower *found = NULL;

    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; found == NULL && i < self->followers.count; i++) {
        if (slice_is(name, cluster_follower_name(self->followers.items[i])))
            found = self->followers.items[i];
    }
    if (found == NULL && (found = cluster_follower_start(&self->options, name)) != NULL)
        VECTOR_PUSH(&self->followers, found);
    pthread_mutex_unlock(&self->lock);
    return found;
}

static void add_catalog(void *context, const char *name)
{
    cluster_followers *self = context;

    VECTOR_PUSH(&self->watched, (watched_catalog){memory_copy_string(name), .change_mark = -1});
}

static void stop_watching(watched_catalog *watched)
{
    catalog_close(watched->store);
    free(watched->name);
    *watched = (watched_catalog){0};
}

/* What fails here also keeps the catalog from being served, which is told of elsewhere. */
static void look_at(cluster_followers *self, watched_catalog *watched)
{
    cluster *destination;
    int64_t mark;
    error err;

    if ((watched->store == NULL &&
         catalog_open(&watched->store, self->options.data_folder, slice_of(watched->name),
                      CATALOG_EXISTING, &err) != STATUS_OK) ||
        database_change_mark(&mark, watched->store->db, &err) != STATUS_OK ||
        mark == watched->change_mark ||
        cluster_open_configured(&destination, watched->store, &err) != STATUS_OK)
        return;
    if (destination == NULL)
        watched->change_mark = mark;
    else if (follower_of(self, slice_of(watched->name)) != NULL)
        stop_watching(watched);
    cluster_release(destination);
}

static void run(void *context)
{
    cluster_followers *self = context;
    error ignored; /* the next look tries again */

    do {
        (void)catalog_finder_look(&self->finder, self->options.data_folder, add_catalog, self,
                                  &ignored);
        for (size_t i = 0; i < self->watched.count; i++) {
            if (self->watched.items[i].name != NULL)
                look_at(self, &self->watched.items[i]);
        }
    } while (watcher_pause(&self->thread, TICK_MS));
}

static void destroy(cluster_followers *self)
{
    for (size_t i = 0; i < self->followers.count; i++)
        cluster_follower_cancel(self->followers.items[i]);
    for (size_t i = 0; i < self->followers.count; i++)
        cluster_follower_free(self->followers.items[i]);
    for (size_t i = 0; i < self->watched.count; i++)
        stop_watching(&self->watched.items[i]);
    control_courier_stop(self->options.courier);
    free(self->followers.items);
    free(self->watched.items);
    catalog_finder_close(&self->finder);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

status cluster_followers_start(cluster_followers **out, const follower_options *options, error *err)
{
    cluster_followers *self = NEW(cluster_followers);

    self->options = *options;
    pthread_mutex_init(&self->lock, NULL);

    status result =
        control_courier_start(&self->options.courier, options->data_folder, options->log, err);

    if (result == STATUS_OK)
        result = watcher_start(&self->thread, run, self, "for the clusters", err);
    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        destroy(self);
    return result;
}

void cluster_followers_stop(cluster_followers *self)
{
    if (self == NULL)
        return;
    watcher_stop(&self->thread);
    destroy(self);
}

bool cluster_followers_wait(cluster_followers *self, slice catalog_name, cluster_wait what)
{
    served_catalog *served;
    error unserved;

    if (self == NULL || search_service_catalog(&served, self->options.service, catalog_name,
                                               &unserved) != STATUS_OK)
        return true;

    view *live = served_catalog_live(served);
    cluster_follower *follower = live->cluster != NULL ? follower_of(self, catalog_name) : NULL;
    bool is_there =
        follower != NULL ? cluster_follower_wait(follower, live, what) : live->cluster == NULL;

    view_release(live);
    return is_there;
}
