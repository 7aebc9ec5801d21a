/* A server's settings for caches, its own and those in front of it, and what they start. */
#ifndef AISLE_API_CACHING_H
#define AISLE_API_CACHING_H

#include "api/scrape.h"
#include "jobs/purger.h"
#include "jobs/tree_warmer.h"

enum { MOST_PURGED_PROXIES = 32, DEFAULT_SHARED_MAX_AGE = 60 };

typedef struct cache_settings {
    int64_t memory_mib; /* for prices and all the rest */
    int64_t answers_mib;
    int64_t max_age; /* in seconds, as is the next */
    int64_t shared_max_age;
    const char *purge_urls[MOST_PURGED_PROXIES]; /* borrowed */
    size_t purge_count;
    int64_t purge_wait_ms;
} cache_settings;

/* It starts as {0}. */
typedef struct caching {
    cache_settings settings;
    uint64_t tag_seed;
    purger *purgers[MOST_PURGED_PROXIES]; /* beside the URLs */
    navigator *navigation;
    tree_warmer *warmer;
} caching;

struct backend;

/* Before the first request. Closing the backend stops it, whatever came of this. */
status caching_start(struct backend *served, const cache_settings *settings, error *err);
void caching_stop(caching *self);

/* After a change: starts the purges, and waits for them as long as the settings say. */
void caching_purge(const caching *self);

void caching_write_metrics(scrape *out, const struct backend *served);

#endif
