#include "sync/change_merger.h"

#include "base/clock.h"
#include "base/heap.h"
#include "index/embedded.h"
#include "index/kernels.h"
#include "index/rebuild_choice.h"
#include "release/catalog_config.h"
#include "release/fold.h"

/* Changes are weighed in offers that a restart would have to index. */
enum {
    LEAST_MERGE_AFTER = 20000,
    MERGE_AFTER_ONE_IN = 50, /* of the catalog's offers, since a fold also reads every product */
    PATCHES_PER_OFFER = 10,
    BYTES_PER_OFFER = 4 * KIB,
    IDLE_ONE_IN = 20, /* so much is enough once the writers pause */
    MOST_BEHIND = 4,
};

/* Split products slow searches long before their number would matter to a restart. */
enum { FEW_SPLIT_OFFERS = 1000, SPLIT_ONE_IN = 500, REUNITE_MS = 10000 };

enum { TICK_MS = 50, IDLE_MS = 2000 };
enum { FIRST_RETRY_MS = 250, LONGEST_RETRY_MS = 5000 };

struct change_merger {
    served_catalog *served;
    catalog *store;
    void (*warn)(const char *message);
    pthread_t thread;
    _Atomic int64_t written_at;
    _Atomic uint64_t merge_after;
    int64_t retry_at;
    int64_t retry_ms; /* zero unless the last fold failed */
    int64_t folded_at;
    _Atomic size_t
        tidyings_left; /* so that segments too large to be merged are not tried for ever */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    bool is_stopping;
    bool is_folding;
    int64_t merges;
    error trouble;
};

static uint64_t weight_of(const view *live)
{
    change_counts counts = change_tail_counts(live->offers->tail);
    const generation *index = embedded_generation(live->embedded);
    uint64_t in_deltas = 0;

    for (size_t i = 0; i < index->count; i++)
        in_deltas += part_is_delta(&index->parts[i]) ? index->parts[i].live_count : 0;

    uint64_t weight = MAXIMUM(counts.replacements, in_deltas) +
                      (counts.patches + PATCHES_PER_OFFER - 1) / PATCHES_PER_OFFER;

    return MAXIMUM(weight, counts.bytes / BYTES_PER_OFFER);
}

static uint64_t live_weight(change_merger *self)
{
    view *live = served_catalog_live(self->served);
    uint64_t weight = weight_of(live);

    view_release(live);
    return weight;
}

static status read_threshold(change_merger *self, error *err)
{
    view *live = served_catalog_live(self->served);
    catalog_config config;
    arena pool = {0};
    status result = catalog_config_read(&config, self->store, &pool, err);

    self->merge_after =
        config.merge_after > 0
            ? (uint64_t)config.merge_after
            : MAXIMUM(live->engine->offer_count / MERGE_AFTER_ONE_IN, LEAST_MERGE_AFTER);
    arena_free(&pool);
    view_release(live);
    return result;
}

static bool is_idle(const change_merger *self)
{
    return clock_microseconds() - self->written_at > IDLE_MS * MICROSECONDS_PER_MILLISECOND;
}

static bool is_untidy(change_merger *self)
{
    view *live = served_catalog_live(self->served);
    bool *chosen = rebuild_choose_for_tidying(embedded_generation(live->embedded));
    bool has_any = chosen != NULL;

    free(chosen);
    view_release(live);
    return has_any;
}

static bool has_many_splits(change_merger *self)
{
    view *live = served_catalog_live(self->served);
    const generation *index = embedded_generation(live->embedded);
    uint64_t most = MAXIMUM(index->totals.offers / SPLIT_ONE_IN, FEW_SPLIT_OFFERS);
    uint64_t count = 0;

    for (const generation_part *part = index->parts; part < index->parts + index->count; part++) {
        if (part_is_delta(part) && part->split_offers != NULL)
            count += kernels_best()->count_common(part->split_offers, part->split_offers,
                                                  part->segment->words);
    }
    view_release(live);
    return count > most;
}

static bool is_due(change_merger *self)
{
    uint64_t weight = live_weight(self);
    error ignored;

    if (weight == 0 || read_threshold(self, &ignored) != STATUS_OK)
        return false;
    return weight >= self->merge_after / (is_idle(self) ? IDLE_ONE_IN : 1) ||
           (clock_microseconds() - self->folded_at > REUNITE_MS * MICROSECONDS_PER_MILLISECOND &&
            has_many_splits(self));
}

/* Trouble is told when it starts and when it ends. */
static void note_outcome(change_merger *self, status result, const error *err)
{
    bool was_failing = self->retry_ms > 0;
    error news;

    if (result == STATUS_OK) {
        self->retry_ms = 0;
        error_write(&news, "%s: live changes are being merged again", self->store->name);
    } else {
        self->retry_ms =
            was_failing ? MINIMUM(2 * self->retry_ms, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
        self->retry_at = clock_microseconds() + self->retry_ms * MICROSECONDS_PER_MILLISECOND;
        error_write(&news, "%s: live changes are stored, but their merge has to wait: %s",
                    self->store->name, err->message);
    }
    if (self->warn != NULL && was_failing != (result != STATUS_OK))
        self->warn(news.message);
}

static void fold(change_merger *self, fold_kind kind)
{
    error err;

    pthread_mutex_lock(&self->lock);
    self->is_folding = true;
    pthread_mutex_unlock(&self->lock);

    status result = fold_run(self->store, kind, &err);

    if (result == STATUS_OK)
        result = served_catalog_refresh(self->served, clock_now(), &err);
    if (result == STATUS_OK)
        result = served_catalog_take_fold(self->served, &err);
    if (result != STATUS_CONFLICT)
        note_outcome(self, result, &err);
    pthread_mutex_lock(&self->lock);
    self->is_folding = false;
    if (result == STATUS_OK) {
        view *live = served_catalog_live(self->served);

        self->tidyings_left = kind == FOLD_CHANGES ? 2 * embedded_generation(live->embedded)->count
                                                   : self->tidyings_left - 1;
        view_release(live);
        self->folded_at = clock_microseconds();
        self->merges++;
        self->trouble.message[0] = '\0';
    } else if (result != STATUS_CONFLICT) {
        self->trouble = err;
    }
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    if (result != STATUS_CONFLICT)
        heap_give_back();
}

/* False once it is to stop. */
static bool pause_a_tick(change_merger *self)
{
    const struct timespec until =
        clock_timespec(clock_microseconds() + TICK_MS * MICROSECONDS_PER_MILLISECOND);

    pthread_mutex_lock(&self->lock);
    if (!self->is_stopping)
        (void)pthread_cond_clockwait(&self->changed, &self->lock, CLOCK_MONOTONIC, &until);

    bool goes_on = !self->is_stopping;

    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *run(void *context)
{
    change_merger *self = context;

    for (bool goes_on = true; goes_on;) {
        goes_on = pause_a_tick(self);
        if (clock_microseconds() < self->retry_at)
            continue;
        if (is_due(self))
            fold(self, FOLD_CHANGES);
        else if (self->tidyings_left > 0 && !is_untidy(self))
            self->tidyings_left = 0;
        else if (self->tidyings_left > 0 && goes_on && is_idle(self))
            fold(self, FOLD_AND_TIDY);
    }
    return NULL;
}

static void free_merger(change_merger *self)
{
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
    catalog_close(self->store);
    free(self);
}

status change_merger_start(change_merger **out, served_catalog *served, const char *data_folder,
                           void (*warn)(const char *message), error *err)
{
    change_merger *self = NEW(change_merger);
    status result = catalog_open(&self->store, data_folder, slice_of(served->store->name),
                                 CATALOG_EXISTING, err);

    self->served = served;
    self->warn = warn;
    self->folded_at = clock_microseconds();
    self->written_at = clock_microseconds();
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    if (result == STATUS_OK && (result = read_threshold(self, err)) == STATUS_OK &&
        pthread_create(&self->thread, NULL, run, self) != 0)
        result = error_set(err, STATUS_SYSTEM, "cannot start a thread to merge live changes");
    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        free_merger(self);
    return result;
}

void change_merger_stop(change_merger *self)
{
    if (self == NULL)
        return;
    pthread_mutex_lock(&self->lock);
    self->is_stopping = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    free_merger(self);
}

void change_merger_note_commit(change_merger *self)
{
    self->written_at = clock_microseconds();
    if (live_weight(self) >= self->merge_after)
        pthread_cond_broadcast(&self->changed);
}

void change_merger_wait(change_merger *self)
{
    pthread_mutex_lock(&self->lock);
    while (self->is_folding &&
           live_weight(self) > MOST_BEHIND * MAXIMUM(self->merge_after, LEAST_MERGE_AFTER))
        pthread_cond_wait(&self->changed, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

void change_merger_report(json_object *out, change_merger *self)
{
    view *live = served_catalog_live(self->served);
    change_counts counts = change_tail_counts(live->offers->tail);

    json_set_integer(out, "unmerged", (int64_t)(counts.replacements + counts.patches));
    view_release(live);
    pthread_mutex_lock(&self->lock);
    json_set_boolean(out, "merging", self->is_folding || self->tidyings_left > 0);
    json_set_integer(out, "merges", self->merges);
    json_set_string(out, "merge_error",
                    self->trouble.message[0] != '\0' ? self->trouble.message : NULL);
    pthread_mutex_unlock(&self->lock);
}
