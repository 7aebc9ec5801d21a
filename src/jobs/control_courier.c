#include "jobs/control_courier.h"

#include "base/clock.h"
#include "jobs/catalog_finder.h"
#include "jobs/watcher.h"
#include "publishing/control_publish.h"
#include "store/config.h"
#include "store/page_revision.h"

enum {
    TICK_MS = 50,
    /* Under a stream of writes, each edition empties the replicas' caches. */
    LEAST_PAUSE_MS = 200,
    LONGEST_PAUSE_MS = 1000,
    PAUSE_PER_WORK = 3,
    /* Someone may have deleted the index. */
    RECHECK_MS = 5000,
    TIMEOUT_MS = 5000,
};

/* It changes whenever the groups `access` and `pages` may have. */
typedef struct access_marks {
    int64_t keys;
    int64_t config;
    int64_t pages;
    int64_t release;
} access_marks;

typedef struct followed_catalog {
    char *name;
    held_view offered; /* under the lock. Its source is NULL once it is taken */
    bool is_touched;   /* likewise */
    struct followed_catalog *next;

    /* The rest is the thread's. */
    held_view held;
    bool is_unsent;
    bool has_new_offers;
    control_memory kept;
    catalog *store;
    cluster *destination; /* or NULL */
    int64_t change_mark;
    access_marks stored;
    access_marks sent;
    int64_t not_before; /* this and the next are on clock_microseconds */
    int64_t recheck_at;
    bool is_failing;
} followed_catalog;

struct control_courier {
    const char *data_folder;
    void (*log)(const char *message);
    watcher thread;
    pthread_mutex_t lock;
    _Atomic(followed_catalog *) catalogs; /* only ever added to */
    catalog_finder finder;
};

/* With the lock held. */
static followed_catalog *find_or_add(control_courier *self, const char *name)
{
    followed_catalog *found = self->catalogs;

    while (found != NULL && strcmp(found->name, name) != 0)
        found = found->next;
    if (found != NULL)
        return found;
    found = NEW(followed_catalog);
    *found =
        (followed_catalog){memory_copy_string(name), .next = self->catalogs, .change_mark = -1};
    self->catalogs = found;
    return found;
}

static void add_catalog(void *context, const char *name)
{
    control_courier *self = context;

    pthread_mutex_lock(&self->lock);
    find_or_add(self, name);
    pthread_mutex_unlock(&self->lock);
}

void control_courier_offer(control_courier *self, const char *catalog_name, const held_view *held)
{
    pthread_mutex_lock(&self->lock);

    followed_catalog *followed = find_or_add(self, catalog_name);
    view *passed_over = followed->offered.source;

    followed->offered = *held;
    view_retain(held->source);
    pthread_mutex_unlock(&self->lock);
    view_release(passed_over);
}

void control_courier_touch(control_courier *self, const char *catalog_name)
{
    pthread_mutex_lock(&self->lock);
    find_or_add(self, catalog_name)->is_touched = true;
    pthread_mutex_unlock(&self->lock);
}

static void take_offer(control_courier *self, followed_catalog *followed)
{
    pthread_mutex_lock(&self->lock);

    held_view taken = followed->offered;

    followed->offered.source = NULL;
    followed->has_new_offers |= followed->is_touched;
    followed->is_touched = false;
    pthread_mutex_unlock(&self->lock);
    if (taken.source == NULL)
        return;
    followed->is_unsent = true; /* even the same view again, since a new key may need a tree */
    view_release(followed->held.source);
    followed->held = taken;
}

static status follow_store(followed_catalog *followed, const char *data_folder, error *err)
{
    access_marks *marks = &followed->stored;
    cluster *destination;
    int64_t mark;
    status result = followed->store != NULL
                        ? STATUS_OK
                        : catalog_open(&followed->store, data_folder, slice_of(followed->name),
                                       CATALOG_EXISTING, err);

    if (result != STATUS_OK ||
        (result = database_change_mark(&mark, followed->store->db, err)) != STATUS_OK ||
        mark == followed->change_mark ||
        (result = config_revision(&marks->config, followed->store, err)) != STATUS_OK ||
        (result = page_revision_read(&marks->pages, followed->store, err)) != STATUS_OK ||
        (result = manifest_live_release(&marks->release, followed->store, err)) != STATUS_OK ||
        (result = cluster_open_configured(&destination, followed->store, err)) != STATUS_OK)
        return result;
    cluster_release(followed->destination);
    followed->destination = destination;
    followed->change_mark = mark;
    return STATUS_OK;
}

static void forget_view(followed_catalog *followed)
{
    view_release(followed->held.source);
    control_memory_free(&followed->kept);
    followed->held = (held_view){0};
    followed->is_unsent = false;
}

static status deliver(control_courier *self, followed_catalog *followed, error *err)
{
    control_order order = {self->data_folder,
                           followed->store,
                           .index = {followed->destination, .timeout_ms = TIMEOUT_MS},
                           .held = followed->is_unsent ? &followed->held : NULL,
                           .has_new_offers = followed->has_new_offers,
                           .kept = &followed->kept};
    status result = control_publish(&order, err);

    if (result == STATUS_NOT_FOUND && followed->held.source != NULL) {
        order.held = &followed->held;
        result = control_publish(&order, err);
    }

    /* Without a view, there is nothing of ours to keep current until the offers are published. */
    if (result != STATUS_OK &&
        (order.held != NULL || (result != STATUS_NOT_FOUND && result != STATUS_CONFLICT)))
        return result;
    followed->is_unsent = false;
    followed->has_new_offers = false;
    followed->sent = followed->stored;
    return STATUS_OK;
}

/* A failure is told when it starts and when it ends, not at each try. */
static void note_outcome(const control_courier *self, followed_catalog *followed, status outcome,
                         int64_t start, const error *err)
{
    int64_t now = clock_microseconds();
    int64_t pause_ms = PAUSE_PER_WORK * (now - start) / MICROSECONDS_PER_MILLISECOND;
    bool has_failed = outcome != STATUS_OK;

    pause_ms = has_failed ? LONGEST_PAUSE_MS
                          : MINIMUM(MAXIMUM(pause_ms, LEAST_PAUSE_MS), LONGEST_PAUSE_MS);
    followed->not_before = now + pause_ms * MICROSECONDS_PER_MILLISECOND;
    followed->recheck_at =
        has_failed ? now : now + (int64_t)RECHECK_MS * MICROSECONDS_PER_MILLISECOND;
    if (has_failed == followed->is_failing)
        return;

    char *line = has_failed
                     ? string_format("catalog %s: cannot publish for replicas, and will keep "
                                     "trying: %s",
                                     followed->name, err->message)
                     : string_format("catalog %s: publishing for replicas again", followed->name);

    self->log(line);
    free(line);
    followed->is_failing = has_failed;
}

static void look_at(control_courier *self, followed_catalog *followed, bool is_last)
{
    int64_t start = clock_microseconds();
    error err;

    if (is_last ? followed->is_failing : start < followed->not_before)
        return;
    take_offer(self, followed);

    /* A catalog that cannot be read, or whose cluster is misnamed, is told of by its publisher. */
    if (follow_store(followed, self->data_folder, &err) != STATUS_OK)
        return;
    followed->stored.keys = self->finder.change_mark;
    if (followed->held.source != NULL && followed->held.source->cluster != followed->destination)
        forget_view(followed);
    if (followed->destination != NULL &&
        (followed->is_unsent || followed->has_new_offers ||
         (start >= followed->recheck_at && !is_last) ||
         memcmp(&followed->stored, &followed->sent, sizeof followed->sent) != 0))
        note_outcome(self, followed, deliver(self, followed, &err), start, &err);
}

static void run(void *context)
{
    control_courier *self = context;
    error ignored; /* the scheduler looks for catalogs too, and tells of a failure */

    for (bool is_last = false; !is_last;) {
        is_last = !watcher_pause(&self->thread, TICK_MS);
        (void)catalog_finder_look(&self->finder, self->data_folder, add_catalog, self, &ignored);
        for (followed_catalog *each = self->catalogs; each != NULL; each = each->next)
            look_at(self, each, is_last);
    }
}

static void courier_free(control_courier *self)
{
    for (followed_catalog *each = self->catalogs, *next; each != NULL; each = next) {
        next = each->next;
        forget_view(each);
        view_release(each->offered.source);
        cluster_release(each->destination);
        catalog_close(each->store);
        free(each->name);
        free(each);
    }
    catalog_finder_close(&self->finder);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

status control_courier_start(control_courier **out, const char *data_folder,
                             void (*log)(const char *message), error *err)
{
    control_courier *self = NEW(control_courier);

    self->data_folder = data_folder;
    self->log = log;
    pthread_mutex_init(&self->lock, NULL);

    status result = watcher_start(&self->thread, run, self, "to publish for replicas", err);

    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        courier_free(self);
    return result;
}

void control_courier_stop(control_courier *self)
{
    if (self == NULL)
        return;
    watcher_stop(&self->thread);
    courier_free(self);
}
