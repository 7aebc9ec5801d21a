#include "jobs/cluster_follower.h"

#include "base/clock.h"
#include "jobs/control_courier.h"
#include "jobs/publisher.h"
#include "jobs/watcher.h"
#include "search/reading.h"

enum {
    TICK_MS = 20,
    CHECK_MS = 5000, /* so often an idle one makes sure that its index still has the alias */
    FIRST_RETRY_MS = 50,
    LONGEST_RETRY_MS = 500,
    LONGEST_REFUSED_RETRY_MS = 10000, /* a refusal may cost a whole build, and seldom passes */
    OFFERS_PATIENCE_MS = 5000,
    ALL_PATIENCE_MS = 20000,
};

struct cluster_follower {
    follower_options options;
    char *name;
    watcher thread;
    pthread_mutex_t lock; /* guards the next two */
    published_state state;
    int64_t late_position; /* a writer gave up waiting for this one */
    pthread_cond_t changed;

    /* The rest is that thread's. */
    served_catalog *served;
    catalog *store;
    publisher *worker;
    bool has_verified;
    view *tried; /* what was live before the last attempt */
    int64_t next_attempt_ms;
    int64_t retry_ms; /* zero while all is well */
};

static status open_live(view **out, void *context, error *err)
{
    served_catalog *served = ((cluster_follower *)context)->served;
    status result = served_catalog_refresh(served, clock_now(), err);

    /* Another process may have published scores that this one has yet to lay out. */
    *out = served_catalog_live(served);
    if (result == STATUS_OK && (*out)->popularity_version < served->popularity_version) {
        result = served_catalog_take_fold(served, err);
        view_release(*out);
        *out = served_catalog_live(served);
    }
    return result;
}

static bool has_news(const view *held, void *context)
{
    view *live = served_catalog_live(((cluster_follower *)context)->served);
    bool is_new = live != held;

    view_release(live);
    return is_new;
}

/* Caches are told before the writers, whose next search may then be kept. */
static void tell(const published_state *state, void *context)
{
    cluster_follower *self = context;
    view *live = served_catalog_live(self->served);
    bool is_there =
        live->cluster != NULL && published_state_covers(state, live->cluster, live, clock_now());

    /* A boundary that has passed stands until its job is done, and searches go round it. */
    if (state->is_exact || self->served->published_until > clock_now())
        self->served->published_until = state->holds_until;
    self->served->published_stamp = is_there ? view_stamp_of(live) : 0;
    view_release(live);
    if (self->state.index[0] != '\0' && state->written != self->state.written)
        control_courier_touch(self->options.courier, self->name);
    pthread_mutex_lock(&self->lock);
    self->state = *state;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

static status open_catalog(cluster_follower *self, error *err)
{
    const slice name = slice_of(self->name);
    status result = search_service_catalog(&self->served, self->options.service, name, err);

    if (result == STATUS_OK && (result = catalog_open(&self->store, self->options.data_folder, name,
                                                      CATALOG_EXISTING, err)) == STATUS_OK)
        self->worker = publisher_new(&(publisher_options){
            self->store, open_live, has_news, tell, self, .cancelled = &self->thread.is_stopping});
    return result;
}

/* Writes come all the time, and are no reason to try a cluster that is failing any sooner. */
static bool is_due(const cluster_follower *self, const view *live)
{
    const view *tried = self->tried;

    if (live->cluster == NULL)
        return false;
    if (tried == NULL || clock_milliseconds() >= self->next_attempt_ms)
        return true;
    if (self->retry_ms == 0)
        return live != tried || clock_now() >= self->state.holds_until;
    return live->cluster != tried->cluster || live->release.release != tried->release.release ||
           live->pricing_version != tried->pricing_version;
}

/* A failure is told when it starts and when it ends, not at each try. */
static void note_outcome(cluster_follower *self, status outcome, const error *err)
{
    bool may_pass = outcome == STATUS_UNAVAILABLE || outcome == STATUS_FORBIDDEN;
    char *line = NULL;

    if (outcome != STATUS_OK && self->retry_ms == 0 && !self->thread.is_stopping)
        line = string_format("%s: the cluster is behind, and will be tried again: %s", self->name,
                             err->message);
    else if (outcome == STATUS_OK && self->retry_ms != 0)
        line = string_format("%s: the cluster has caught up", self->name);
    if (line != NULL)
        self->options.log(line);
    free(line);
    self->retry_ms = outcome == STATUS_OK
                         ? 0
                         : MINIMUM(2 * self->retry_ms + FIRST_RETRY_MS,
                                   may_pass ? LONGEST_RETRY_MS : LONGEST_REFUSED_RETRY_MS);
    self->next_attempt_ms =
        clock_milliseconds() + (outcome == STATUS_OK ? CHECK_MS : self->retry_ms);
}

static void attempt(cluster_follower *self)
{
    const publish_wishes wishes = {.verifies = !self->has_verified};
    publish_report report;
    published_state others;
    error err;
    status result = publisher_catch_up(&report, self->worker, wishes, &err);

    json_object_put(report.built);
    if (report.reached.source != NULL)
        control_courier_offer(self->options.courier, self->name, &report.reached);
    view_release(report.reached.source);
    if (report.was_busy) {
        published_state_load(&others, NULL, self->store);
        tell(&others, self);
        self->next_attempt_ms = 0;
        return;
    }
    self->has_verified |= result == STATUS_OK;
    note_outcome(self, result, &err);
}

static void look(cluster_follower *self)
{
    error unserved; /* such as for want of a release, which requests tell of */

    if (self->worker == NULL && (clock_milliseconds() < self->next_attempt_ms ||
                                 open_catalog(self, &unserved) != STATUS_OK)) {
        if (clock_milliseconds() >= self->next_attempt_ms)
            self->next_attempt_ms = clock_milliseconds() + 2 * FIRST_RETRY_MS;
        return;
    }

    view *live = served_catalog_live(self->served);

    if (is_due(self, live)) {
        view_release(self->tried);
        self->tried = view_retain(live);
        attempt(self);
    }
    view_release(live);
}

static void run(void *context)
{
    cluster_follower *self = context;

    do
        look(self);
    while (watcher_pause(&self->thread, TICK_MS));
}

static void destroy(cluster_follower *self)
{
    view_release(self->tried);
    publisher_free(self->worker);
    catalog_close(self->store);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->changed);
    free(self->name);
    free(self);
}

cluster_follower *cluster_follower_start(const follower_options *options, slice catalog_name)
{
    cluster_follower *self = NEW(cluster_follower);
    error ignored;

    self->options = *options;
    self->name = string_format("%.*s", SLICE_ARGUMENTS(catalog_name));
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    if (watcher_start(&self->thread, run, self, "for a cluster", &ignored) == STATUS_OK)
        return self;
    destroy(self);
    return NULL;
}

const char *cluster_follower_name(const cluster_follower *self)
{
    return self->name;
}

void cluster_follower_cancel(cluster_follower *self)
{
    pthread_mutex_lock(&self->lock);
    watcher_cancel(&self->thread);
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

void cluster_follower_free(cluster_follower *self)
{
    cluster_follower_cancel(self);
    watcher_stop(&self->thread);
    destroy(self);
}

static bool is_visible(const published_state *state, const view *wanted, cluster_wait what)
{
    if (what == CLUSTER_WAIT_ALL)
        return published_state_covers(state, wanted->cluster, wanted, state->priced_at);
    return state->visible_position >= wanted->position &&
           state->cluster_name == published_cluster_name(wanted->cluster);
}

/* A change of settings or prices is tried at once even after a failure, which it may have mended.
 */
static bool is_worth_waiting(const cluster_follower *self, cluster_wait what, int64_t started_at)
{
    const published_state *state = &self->state;

    if (self->thread.is_stopping)
        return false;
    if (what == CLUSTER_WAIT_ALL)
        return state->outcome == STATUS_OK ||
               (state->outcome != STATUS_UNAVAILABLE && state->failed_at < started_at);
    return state->outcome == STATUS_OK && self->late_position <= state->visible_position;
}

bool cluster_follower_wait(cluster_follower *self, const view *wanted, cluster_wait what)
{
    const int64_t patience_ms = what == CLUSTER_WAIT_ALL ? ALL_PATIENCE_MS : OFFERS_PATIENCE_MS;
    const struct timespec limit =
        clock_timespec(clock_microseconds() + patience_ms * MICROSECONDS_PER_MILLISECOND);
    const int64_t started_at = clock_now_in_microseconds();
    int outcome = 0;

    watcher_wake(&self->thread);
    pthread_mutex_lock(&self->lock);
    while (outcome == 0 && !is_visible(&self->state, wanted, what) &&
           is_worth_waiting(self, what, started_at))
        outcome = pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &limit);

    bool is_there = is_visible(&self->state, wanted, what);

    if (outcome != 0 && what == CLUSTER_WAIT_OFFERS)
        self->late_position = MAXIMUM(self->late_position, wanted->position);
    pthread_mutex_unlock(&self->lock);
    return is_there;
}
