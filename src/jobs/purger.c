#include "jobs/purger.h"

#include "base/clock.h"
#include "base/http_client.h"
#include "base/url.h"
#include "jobs/catalog_finder.h"
#include "jobs/watcher.h"
#include "search/reading.h"
#include "search/surrogate_keys.h"
#include "store/config.h"

#include <unistd.h>

enum {
    TICK_MS = 20,
    /* An answer that was on its way during a purge is stored after it, so each is sent again. */
    REPEAT_MS = 1000,
    LONGEST_RETRY_MS = 1000,
    PATIENCE_MS = 2000,
    /* A proxy that fails sooner than this costs a write little to try again. */
    QUICK_FAILURE_MS = 50,
    /* A stream of writes gets a purge a tick, once it has used up these. */
    MOST_IN_A_BURST = 20,
};

/* All that a catalog's public answers depend on, but for the time. */
typedef struct served_state {
    view_name view; /* zero until the first purge: the proxy may have anything */
    int64_t api_revision;
} served_state;

typedef struct watched_catalog {
    char *name;
    bool was_tried;
    catalog *store;
    int64_t change_mark;
    int64_t api_revision;
    served_state purged;
    served_state repeated;
    served_state to_repeat; /* at `repeat_at`, unless it is the same as `repeated` */
    int64_t repeat_at;
} watched_catalog;

struct purger {
    purger_options options;
    char *origin;
    watcher thread;
    _Atomic uint64_t purges;
    _Atomic uint64_t failures;
    _Atomic uint64_t pending;
    _Atomic uint64_t looks_begun;
    pthread_mutex_t lock; /* guards the next two, which only that thread changes */
    uint64_t looks_ended;
    bool is_unresponsive; /* the last look failed, and took its time */
    pthread_cond_t looked;

    /* The rest is that thread's. */
    int64_t retry_ms; /* zero while all is well */
    catalog_finder finder;
    VECTOR(watched_catalog) catalogs;
    http_client *client;
};

static bool is_same(const served_state *left, const served_state *right)
{
    return memcmp(left, right, sizeof *left) == 0;
}

static status purge_between(purger *self, const watched_catalog *watched, const view *live,
                            const served_state *from, const served_state *to, error *err)
{
    buffer header = {0};
    http_response response;

    buffer_append(&header, SLICE("Surrogate-Key:"));
    if (from->api_revision != to->api_revision)
        surrogate_key_of_catalog(&header, slice_of(watched->name));
    else
        surrogate_keys_between(&header, slice_of(watched->name), live, from->view, to->view);

    const http_request request = {self->options.url, "PURGE",
                                  .headers = {(slice[]){buffer_slice(&header)}, 1}, .max_size = MIB,
                                  .patience.total_ms = PATIENCE_MS};
    status result = http_send(&response, self->client, &request, err);

    *(result == STATUS_OK ? &self->purges : &self->failures) += 1;
    buffer_free(&response.body);
    buffer_free(&header);
    return result;
}

static status purge_changes(purger *self, watched_catalog *watched, const view *live, error *err)
{
    const served_state served = {view_name_of(live), watched->api_revision};
    status result;

    if (!is_same(&watched->purged, &served)) {
        if ((result = purge_between(self, watched, live, &watched->purged, &served, err)) !=
            STATUS_OK)
            return result;
        if (watched->purged.view.release == 0)
            watched->repeated = watched->to_repeat = served;
        watched->purged = served;
    }
    if (!is_same(&watched->repeated, &watched->to_repeat)) {
        if (clock_milliseconds() < watched->repeat_at && !self->thread.is_stopping)
            return STATUS_OK;
        if ((result = purge_between(self, watched, live, &watched->repeated, &watched->to_repeat,
                                    err)) != STATUS_OK)
            return result;
        watched->repeated = watched->to_repeat;
    }
    watched->to_repeat = served;
    watched->repeat_at = clock_milliseconds() + REPEAT_MS;
    return STATUS_OK;
}

static status follow_settings(purger *self, watched_catalog *watched, error *err)
{
    int64_t revision;
    int64_t mark;
    status result = watched->store != NULL
                        ? STATUS_OK
                        : catalog_open(&watched->store, self->options.data_folder,
                                       slice_of(watched->name), CATALOG_EXISTING, err);

    if (result != STATUS_OK ||
        (result = database_change_mark(&mark, watched->store->db, err)) != STATUS_OK ||
        mark == watched->change_mark ||
        (result = config_section_revision(&revision, watched->store, "api", err)) != STATUS_OK)
        return result;
    if (revision != watched->api_revision)
        self->options.catch_up(self->options.context);
    watched->api_revision = revision;
    watched->change_mark = mark;
    return STATUS_OK;
}

static status look_at(purger *self, watched_catalog *watched, error *err)
{
    search_service *service = self->options.service;
    bool is_new = !watched->was_tried;
    served_catalog *served;
    error unserved;

    /* One that cannot be opened, such as for want of a release, has no answers until a request
     * opens it. */
    watched->was_tried = true;
    if ((!is_new && search_service_stamp(service, slice_of(watched->name)) == 0) ||
        search_service_catalog(&served, service, slice_of(watched->name), &unserved) != STATUS_OK)
        return STATUS_OK;

    status of_settings = follow_settings(self, watched, err);
    view *live = served_catalog_live(served);
    status result = purge_changes(self, watched, live, err);

    view_release(live);
    return result != STATUS_OK ? result : of_settings;
}

static void add_catalog(void *context, const char *name)
{
    purger *self = context;

    VECTOR_PUSH(&self->catalogs, (watched_catalog){memory_copy_string(name), .change_mark = -1});
}

/* A failure is told when it starts and when it ends, not at each try. */
static void note_outcome(purger *self, status outcome, int64_t took_ms, const error *err)
{
    char *line = NULL;

    if (outcome != STATUS_OK && self->retry_ms == 0)
        line =
            string_format("cannot purge %s, and will keep trying: %s", self->origin, err->message);
    else if (outcome == STATUS_OK && self->retry_ms != 0)
        line = string_format("purging %s again", self->origin);
    if (line != NULL)
        self->options.log(line);
    free(line);
    self->retry_ms =
        outcome == STATUS_OK ? 0 : MINIMUM(2 * self->retry_ms + TICK_MS, LONGEST_RETRY_MS);
    pthread_mutex_lock(&self->lock);
    self->looks_ended++;
    self->is_unresponsive = outcome != STATUS_OK && took_ms > QUICK_FAILURE_MS;
    pthread_cond_broadcast(&self->looked);
    pthread_mutex_unlock(&self->lock);
}

static void look(purger *self)
{
    self->looks_begun++;

    int64_t start = clock_milliseconds();
    uint64_t failures = self->failures;
    uint64_t pending = 0;
    error err;
    status result =
        catalog_finder_look(&self->finder, self->options.data_folder, add_catalog, self, &err);

    for (size_t i = 0; i < self->catalogs.count; i++) {
        watched_catalog *watched = &self->catalogs.items[i];

        /* A proxy that has just failed is not waited for once more for each catalog. */
        status outcome = self->failures == failures ? look_at(self, watched, &err) : result;

        result = outcome != STATUS_OK ? outcome : result;
        pending += outcome != STATUS_OK || !is_same(&watched->repeated, &watched->purged);
    }
    self->pending = pending;
    note_outcome(self, result, clock_milliseconds() - start, &err);
}

/* `paced_until` runs a tick ahead for each look that sent something. A change cuts a back-off
 * short, since the proxy may be back and the change's caller would then see an old answer. */
static void pause_after_look(purger *self, int64_t paced_until)
{
    int64_t start = clock_milliseconds();
    int64_t earliest = MAXIMUM(start + (self->is_unresponsive ? self->retry_ms : 0),
                               paced_until - MOST_IN_A_BURST * TICK_MS);
    int64_t latest = MAXIMUM(earliest, start + MAXIMUM(TICK_MS, self->retry_ms));

    while (clock_milliseconds() < earliest && !self->thread.is_stopping)
        usleep(TICK_MS * 1000);
    (void)watcher_pause(&self->thread, MAXIMUM(latest - clock_milliseconds(), 0));
}

static void run(void *context)
{
    purger *self = context;
    int64_t paced_until = 0;

    while (!self->thread.is_stopping) {
        uint64_t before = self->purges + self->failures;

        look(self);
        if (self->purges + self->failures != before)
            paced_until = MAXIMUM(paced_until, clock_milliseconds()) + TICK_MS;
        pause_after_look(self, paced_until);
    }
    if (self->retry_ms == 0)
        look(self);
}

static void purger_free(purger *self)
{
    for (size_t i = 0; i < self->catalogs.count; i++) {
        catalog_close(self->catalogs.items[i].store);
        free(self->catalogs.items[i].name);
    }
    free(self->catalogs.items);
    catalog_finder_close(&self->finder);
    http_client_free(self->client);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->looked);
    free(self->origin);
    free(self);
}

status purger_start(purger **out, const purger_options *options, error *err)
{
    purger *self = NEW(purger);

    self->options = *options;
    self->origin = url_origin(options->url);
    self->client = http_client_new();
    self->pending = 1;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->looked, NULL);

    status result = watcher_start(&self->thread, run, self, "for the purges", err);

    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        purger_free(self);
    return result;
}

void purger_stop(purger *self)
{
    if (self == NULL)
        return;
    watcher_stop(&self->thread);
    purger_free(self);
}

uint64_t purger_wake(purger *self)
{
    uint64_t next = self->looks_begun + 1;

    watcher_wake(&self->thread);
    return next;
}

void purger_wait(purger *self, uint64_t look_number, int64_t deadline)
{
    const struct timespec limit = clock_timespec(deadline);
    int outcome = 0;

    pthread_mutex_lock(&self->lock);
    while (outcome == 0 && self->looks_ended < look_number && !self->is_unresponsive)
        outcome = pthread_cond_clockwait(&self->looked, &self->lock, CLOCK_MONOTONIC, &limit);
    pthread_mutex_unlock(&self->lock);
}

purge_counts purger_counts(const purger *self)
{
    return (purge_counts){self->origin, self->purges, self->failures, self->pending};
}
