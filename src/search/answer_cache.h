/* Keeps answers and facets as bytes, within a limit on memory: the least recently used goes first.
 * Any number of threads may share a cache. */
#ifndef AISLE_SEARCH_ANSWER_CACHE_H
#define AISLE_SEARCH_ANSWER_CACHE_H

#include "base/slice.h"

#include <sys/queue.h>

typedef struct answer_cache answer_cache;

typedef enum cached_kind {
    CACHED_ANSWER,
    CACHED_GZIP,
    CACHED_FACETS,
    CACHED_SPELLING, /* from a request as it was sent to the name of its answer */
    CACHED_KINDS,
} cached_kind;

/* A name has one version at a time, so a stream of writes does not fill the cache with the dead. */
typedef struct cache_query {
    cached_kind kind;
    slice name; /* compared in full: callers choose it, and could make hashes collide */
    uint64_t version;
    int64_t now;

    /* The cache's own, and zero at first. */
    bool has_waited;
    uint64_t claim;
    LIST_ENTRY(cache_query) among_claims;
} cache_query;

typedef struct cached_bytes {
    slice bytes;
    int64_t until;
} cached_bytes;

answer_cache *answer_cache_new(size_t most_bytes);
void answer_cache_free(answer_cache *cache);

/* NULL, or what the caller releases. If another thread has claimed the same, it waits for that one,
 * though only once for a query: a search that fails must not line up all who ask for it. */
const cached_bytes *answer_cache_find(answer_cache *cache, cache_query *query);

/* The same, but with NULL the caller is to make it, and to unclaim the query whatever happens. */
const cached_bytes *answer_cache_claim(answer_cache *cache, cache_query *query);
void answer_cache_unclaim(answer_cache *cache, cache_query *query);

/* Copies the parts, which hold from the query's time and before `until`, unless they are too large.
 */
void answer_cache_add(answer_cache *cache, const cache_query *query, slice_list parts,
                      int64_t until);
void answer_cache_release(const cached_bytes *found);

typedef struct cache_counts {
    uint64_t hits[CACHED_KINDS];
    uint64_t misses[CACHED_KINDS]; /* claims that found nothing */
    uint64_t waits;
    uint64_t evictions;
    uint64_t entries;
    uint64_t bytes;
    uint64_t most_bytes;
} cache_counts;

cache_counts answer_cache_counts(answer_cache *cache);

#endif
