#include "api/caching.h"

#include "api/backend.h"
#include "base/clock.h"

status caching_start(backend *served, const cache_settings *settings, error *err)
{
    caching *self = &served->caches;
    bool is_replica = served->replica != NULL;

    self->settings = *settings;

    /* Another version may word an answer differently, and a restored copy goes its own way. */
    self->tag_seed = slice_hash(SLICE(AISLE_VERSION)) +
                     (is_replica ? 0 : slice_hash(slice_of(served->data_folder)));
    search_service_limit_cache(served->service, (size_t)settings->memory_mib);
    if (settings->answers_mib > 0)
        search_service_keep_answers(served->service, (size_t)settings->answers_mib * MIB);
    self->navigation = navigator_new(served->service, (size_t)settings->memory_mib);

    /* A replica would count in the cluster, after every change, each tree that is not published. */
    status result =
        is_replica ? STATUS_OK
                   : tree_warmer_start(&self->warmer, self->navigation, served->data_folder, err);

    for (size_t i = 0; result == STATUS_OK && i < settings->purge_count; i++) {
        const purger_options options = {settings->purge_urls[i], served->data_folder,
                                        served->service,         served->log,
                                        backend_catch_up,        served};

        result = purger_start(&self->purgers[i], &options, err);
    }
    return result;
}

void caching_stop(caching *self)
{
    for (size_t i = 0; i < self->settings.purge_count; i++)
        purger_stop(self->purgers[i]);
    tree_warmer_stop(self->warmer);
    navigator_free(self->navigation);
}

void caching_purge(const caching *self)
{
    int64_t deadline =
        clock_microseconds() + self->settings.purge_wait_ms * MICROSECONDS_PER_MILLISECOND;
    size_t count = self->settings.purge_count;
    uint64_t looks[MOST_PURGED_PROXIES];

    for (size_t i = 0; i < count; i++)
        looks[i] = purger_wake(self->purgers[i]);
    for (size_t i = 0; self->settings.purge_wait_ms > 0 && i < count; i++)
        purger_wait(self->purgers[i], looks[i], deadline);
}

static void add_lookups(scrape *out, const char *kind, uint64_t hits, uint64_t misses)
{
    buffer_clear(&out->labels);
    scrape_label(out, "kind", kind);
    scrape_add(out, "cache_hits_total", "What came from the cache.", (int64_t)hits);
    scrape_add(out, "cache_misses_total", "What had to be computed.", (int64_t)misses);
}

static void add_purges(scrape *out, purge_counts counts)
{
    buffer_clear(&out->labels);
    scrape_label(out, "proxy", counts.origin);
    scrape_add(out, "purges_total", "Purges that a proxy took.", (int64_t)counts.purges);
    scrape_add(out, "purge_failures_total", "Those that it did not.", (int64_t)counts.failures);
    scrape_add(out, "purges_pending", "Catalogs with a purge, or its repeat, still to send.",
               (int64_t)counts.pending);
}

void caching_write_metrics(scrape *out, const backend *served)
{
    answer_cache *cache = search_service_answers(served->service);
    cache_counts all = cache != NULL ? answer_cache_counts(cache) : (cache_counts){0};
    shelf_load trees = tree_shelf_load(served->caches.navigation->trees);

    buffer_clear(&out->labels);
    scrape_add(out, "cache_waits_total", "Requests that waited for an identical one.",
               (int64_t)all.waits);
    scrape_add(out, "cache_evictions_total", "Entries that made room for others.",
               (int64_t)all.evictions);
    scrape_add(out, "cache_entries", "Entries in the cache.", (int64_t)all.entries);
    scrape_add(out, "cache_bytes", "The memory that they take.", (int64_t)all.bytes);
    scrape_add(out, "cache_limit_bytes", "The most that they may take.", (int64_t)all.most_bytes);
    scrape_add(out, "price_cache_bytes", "The memory that computed prices take.",
               (int64_t)search_service_price_bytes(served->service));
    scrape_add(out, "category_trees", "Category trees that are kept.", (int64_t)trees.count);
    scrape_add(out, "category_tree_bytes", "The memory that they take.", (int64_t)trees.bytes);
    add_lookups(out, "answers", all.hits[CACHED_ANSWER] + all.hits[CACHED_GZIP],
                all.misses[CACHED_ANSWER]);
    add_lookups(out, "facets", all.hits[CACHED_FACETS], all.misses[CACHED_FACETS]);
    for (size_t i = 0; i < served->caches.settings.purge_count; i++)
        add_purges(out, purger_counts(served->caches.purgers[i]));
}
