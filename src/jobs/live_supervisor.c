#include "jobs/live_supervisor.h"

#include "jobs/catalog_finder.h"
#include "jobs/live_follower.h"
#include "jobs/watcher.h"
#include "store/pause.h"

#include <unistd.h>

enum { TICK_MS = 100, NAP_MS = 2, STOP_WAIT_MS = 900 };

typedef struct named_follower {
    char *source;
    live_follower *follower;
} named_follower;

typedef struct watched_catalog {
    char *name;
    follower_home home; /* without a target until it could be opened */
    int64_t change_mark;
    json_object *duties; /* by source; NULL until they were read */
    VECTOR(named_follower) followers;
    uint64_t told; /* a hash of the failure that was last logged, or zero */
} watched_catalog;

struct live_supervisor {
    follower_home home;
    watcher thread;

    /* The rest is that thread's. */
    catalog_finder finder;
    uint64_t told;
    VECTOR(watched_catalog *) catalogs;
};

static const char select_duties[] =
    "SELECT name, (SELECT retired_at FROM retirements WHERE source = name) AS retired_at,"
    " iif(is_retired OR json_extract(settings, '$.type') IS NULL, NULL, settings) AS text"
    " FROM sources WHERE text IS NOT NULL OR retired_at IS NOT NULL";

static void tell(const live_supervisor *self, uint64_t *told, status result, error *err)
{
    uint64_t trouble = result != STATUS_OK ? slice_hash(slice_of(err->message)) : 0;

    if (trouble != 0 && trouble != *told) {
        error_prefix(err, "cannot look for live sources: ");
        self->home.log(err->message);
    }
    *told = trouble;
}

static void add_catalog(void *context, const char *name)
{
    live_supervisor *self = context;
    watched_catalog *added = NEW(watched_catalog);

    added->name = memory_copy_string(name);
    added->home = self->home;
    VECTOR_PUSH(&self->catalogs, added);
}

static void add_follower_if_new(watched_catalog *watched, const char *source)
{
    for (size_t i = 0; i < watched->followers.count; i++) {
        if (strcmp(watched->followers.items[i].source, source) == 0)
            return;
    }
    VECTOR_PUSH(&watched->followers, (named_follower){memory_copy_string(source),
                                                      live_follower_new(&watched->home, source)});
}

static status read_duties(watched_catalog *watched, error *err)
{
    follower_home *home = &watched->home;
    json_object *rows;
    status result = STATUS_OK;
    int64_t mark;

    if (home->target == NULL)
        result = catalog_open(&home->target, home->data_folder, slice_of(watched->name),
                              CATALOG_EXISTING, err);

    /* The mark misses this connection's own commits, which are followers' while there are any. */
    if (result != STATUS_OK ||
        (result = database_change_mark(&mark, home->target->db, err)) != STATUS_OK ||
        (watched->duties != NULL && mark == watched->change_mark &&
         watched->followers.count == 0) ||
        (result = database_select(&rows, home->target->db, SQL(select_duties), err)) != STATUS_OK)
        return result;
    if (json_length(rows) > 0 && (result = pause_check(home->target, err)) != STATUS_OK) {
        json_object_put(rows);
        return result;
    }
    json_object_put(watched->duties);
    watched->duties = json_object_new_object();
    watched->change_mark = mark;
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);

        json_object_object_add(watched->duties, json_member_string(row, "name"),
                               json_object_get(row));
        add_follower_if_new(watched, json_member_string(row, "name"));
    }
    json_object_put(rows);
    return STATUS_OK;
}

/* With no duties, each follower stops. Gives how many are left. */
static size_t tick_followers(watched_catalog *watched, json_object *duties)
{
    size_t kept = 0;

    for (size_t i = 0; i < watched->followers.count; i++) {
        named_follower each = watched->followers.items[i];
        json_object *row = json_member(duties, each.source);
        follower_duty duty = {json_slice(json_member(row, "text")),
                              json_member_integer(row, "retired_at")};

        if (live_follower_tick(each.follower, duty)) {
            watched->followers.items[kept++] = each;
        } else {
            live_follower_free(each.follower);
            free(each.source);
        }
    }
    return watched->followers.count = kept;
}

static void tick(live_supervisor *self)
{
    error err;

    tell(self, &self->told,
         catalog_finder_look(&self->finder, self->home.data_folder, add_catalog, self, &err), &err);
    for (size_t i = 0; i < self->catalogs.count; i++) {
        watched_catalog *watched = self->catalogs.items[i];

        tell(self, &watched->told, read_duties(watched, &err), &err);
        tick_followers(watched, watched->duties);
    }
}

static void wind_down(live_supervisor *self)
{
    for (;; usleep(NAP_MS * 1000)) {
        size_t left = 0;

        for (size_t i = 0; i < self->catalogs.count; i++)
            left += tick_followers(self->catalogs.items[i], NULL);
        if (left == 0)
            break;
    }
    for (size_t i = 0; i < self->catalogs.count; i++) {
        watched_catalog *watched = self->catalogs.items[i];

        catalog_close(watched->home.target);
        json_object_put(watched->duties);
        free(watched->followers.items);
        free(watched->name);
        free(watched);
    }
    free(self->catalogs.items);
    catalog_finder_close(&self->finder);
}

static void run(void *context)
{
    live_supervisor *self = context;

    do
        tick(self);
    while (watcher_pause(&self->thread, TICK_MS));
    wind_down(self);
}

status live_supervisor_start(live_supervisor **out, const char *data_folder,
                             change_writers *writers, scheduler_log log, error *err)
{
    live_supervisor *self = NEW(live_supervisor);

    self->home = (follower_home){data_folder, NULL, writers, log};

    status result = watcher_start(&self->thread, run, self, "for the live sources", err);

    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        free(self);
    return result;
}

bool live_supervisor_stop(live_supervisor *self)
{
    if (self != NULL && !watcher_stop_within(&self->thread, STOP_WAIT_MS))
        return false;
    free(self);
    return true;
}
