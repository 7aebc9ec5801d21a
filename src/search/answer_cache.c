#include "search/answer_cache.h"

#include "base/memory.h"

#include <pthread.h>
#include <sodium.h>
#include <stdatomic.h>
#include <xxhash.h>

enum { SHARDS = 8, BYTES_PER_BUCKET = 2 * KIB, LARGEST_SHARE = 2 };

/* Its name and its bytes follow it. */
typedef struct entry {
    cached_bytes shown; /* first, so that a pointer to it is a pointer to this */
    atomic_size_t holders;
    cached_kind kind;
    slice name;
    uint64_t version;
    int64_t from;
    LIST_ENTRY(entry) in_bucket;
    TAILQ_ENTRY(entry) by_use;
} entry;

typedef LIST_HEAD(, entry) bucket;

typedef struct shard {
    pthread_mutex_t lock;
    pthread_cond_t unclaimed;
    bucket *buckets;
    TAILQ_HEAD(, entry) oldest_first;
    LIST_HEAD(, cache_query) claims;
    uint64_t claims_made;
    cache_counts counts;
} shard;

struct answer_cache {
    uint64_t seed;
    size_t bucket_count; /* of each shard, as is the next */
    size_t most_bytes;
    shard shards[SHARDS];
};

answer_cache *answer_cache_new(size_t most_bytes)
{
    answer_cache *self = NEW(answer_cache);

    randombytes_buf(&self->seed, sizeof self->seed);
    self->bucket_count = most_bytes / SHARDS / BYTES_PER_BUCKET + 1;
    self->most_bytes = most_bytes / SHARDS;
    for (shard *part = self->shards; part < self->shards + SHARDS; part++) {
        pthread_mutex_init(&part->lock, NULL);
        pthread_cond_init(&part->unclaimed, NULL);
        part->buckets = NEW_ARRAY(bucket, self->bucket_count);
        TAILQ_INIT(&part->oldest_first);
    }
    return self;
}

void answer_cache_release(const cached_bytes *found)
{
    entry *held = (entry *)found;

    if (held != NULL && --held->holders == 0)
        free(held);
}

void answer_cache_free(answer_cache *cache)
{
    if (cache == NULL)
        return;
    for (shard *part = cache->shards; part < cache->shards + SHARDS; part++) {
        for (entry *each = TAILQ_FIRST(&part->oldest_first), *next; each != NULL; each = next) {
            next = TAILQ_NEXT(each, by_use);
            answer_cache_release(&each->shown);
        }
        pthread_mutex_destroy(&part->lock);
        pthread_cond_destroy(&part->unclaimed);
        free(part->buckets);
    }
    free(cache);
}

typedef struct place {
    shard *part;
    bucket *chain;
} place;

static place lock_place(answer_cache *cache, const cache_query *query)
{
    uint64_t hash =
        XXH3_64bits_withSeed(query->name.data, query->name.length, cache->seed) + query->kind;
    shard *part = &cache->shards[hash % SHARDS];

    pthread_mutex_lock(&part->lock);
    return (place){part, &part->buckets[hash / SHARDS % cache->bucket_count]};
}

static entry *find_named(place at, const cache_query *query)
{
    entry *each = LIST_FIRST(at.chain);

    while (each != NULL && (each->kind != query->kind || !slice_equals(each->name, query->name)))
        each = LIST_NEXT(each, in_bucket);
    return each;
}

static entry *find_fitting(place at, const cache_query *query)
{
    entry *named = find_named(at, query);
    bool fits = named != NULL && named->version == query->version && named->from <= query->now &&
                query->now < named->shown.until;

    return fits ? named : NULL;
}

/* Its number, or zero if there is none. */
static uint64_t find_claim(const shard *part, const cache_query *query)
{
    const cache_query *each = LIST_FIRST(&part->claims);

    while (each != NULL && (each->kind != query->kind || each->version != query->version ||
                            !slice_equals(each->name, query->name)))
        each = LIST_NEXT(each, among_claims);
    return each != NULL ? each->claim : 0;
}

static const cached_bytes *find_or_wait(place at, cache_query *query)
{
    shard *part = at.part;
    entry *found = find_fitting(at, query);
    uint64_t awaited = found == NULL && !query->has_waited ? find_claim(part, query) : 0;

    if (awaited != 0) {
        query->has_waited = true;
        part->counts.waits++;
        while (find_claim(part, query) == awaited)
            pthread_cond_wait(&part->unclaimed, &part->lock);
        found = find_fitting(at, query);
    }
    if (found == NULL)
        return NULL;
    TAILQ_REMOVE(&part->oldest_first, found, by_use);
    TAILQ_INSERT_TAIL(&part->oldest_first, found, by_use);
    part->counts.hits[query->kind]++;
    found->holders++;
    return &found->shown;
}

const cached_bytes *answer_cache_find(answer_cache *cache, cache_query *query)
{
    place at = lock_place(cache, query);
    const cached_bytes *found = find_or_wait(at, query);

    pthread_mutex_unlock(&at.part->lock);
    return found;
}

const cached_bytes *answer_cache_claim(answer_cache *cache, cache_query *query)
{
    place at = lock_place(cache, query);
    const cached_bytes *found = find_or_wait(at, query);

    at.part->counts.misses[query->kind] += found == NULL;
    if (found == NULL && find_claim(at.part, query) == 0) {
        query->claim = ++at.part->claims_made;
        LIST_INSERT_HEAD(&at.part->claims, query, among_claims);
    }
    pthread_mutex_unlock(&at.part->lock);
    return found;
}

void answer_cache_unclaim(answer_cache *cache, cache_query *query)
{
    if (query->claim == 0)
        return;

    shard *part = lock_place(cache, query).part;

    LIST_REMOVE(query, among_claims);
    query->claim = 0;
    pthread_cond_broadcast(&part->unclaimed);
    pthread_mutex_unlock(&part->lock);
}

static size_t size_of(const entry *kept)
{
    return sizeof *kept + kept->name.length + kept->shown.bytes.length;
}

static void drop(shard *part, entry *kept)
{
    LIST_REMOVE(kept, in_bucket);
    TAILQ_REMOVE(&part->oldest_first, kept, by_use);
    part->counts.bytes -= size_of(kept);
    part->counts.entries--;
    answer_cache_release(&kept->shown);
}

/* NULL if it would be larger than that. */
static entry *entry_new(const cache_query *query, slice_list parts, int64_t until, size_t largest)
{
    entry head = {{.until = until},  1, query->kind, query->name, query->version,
                  .from = query->now};

    for (size_t i = 0; i < parts.count; i++)
        head.shown.bytes.length += parts.items[i].length;
    if (size_of(&head) > largest)
        return NULL;

    entry *made = memory_resize(NULL, 1, size_of(&head));
    char *next = mempcpy(made, &head, sizeof head);

    made->name.data = next;
    next = mempcpy(next, query->name.data, query->name.length);
    made->shown.bytes.data = next;
    for (size_t i = 0; i < parts.count; i++)
        next = mempcpy(next, parts.items[i].data, parts.items[i].length);
    return made;
}

void answer_cache_add(answer_cache *cache, const cache_query *query, slice_list parts,
                      int64_t until)
{
    entry *made = entry_new(query, parts, until, cache->most_bytes / LARGEST_SHARE);

    if (made == NULL)
        return;

    place at = lock_place(cache, query);
    shard *part = at.part;
    entry *earlier = find_named(at, query);

    LIST_INSERT_HEAD(at.chain, made, in_bucket);
    TAILQ_INSERT_TAIL(&part->oldest_first, made, by_use);
    part->counts.bytes += size_of(made);
    part->counts.entries++;
    if (earlier != NULL)
        drop(part, earlier);
    for (; part->counts.bytes > cache->most_bytes; part->counts.evictions++)
        drop(part, TAILQ_FIRST(&part->oldest_first));
    pthread_mutex_unlock(&part->lock);
}

cache_counts answer_cache_counts(answer_cache *cache)
{
    cache_counts all = {.most_bytes = cache->most_bytes * SHARDS};

    for (shard *part = cache->shards; part < cache->shards + SHARDS; part++) {
        pthread_mutex_lock(&part->lock);
        for (cached_kind kind = 0; kind < CACHED_KINDS; kind++) {
            all.hits[kind] += part->counts.hits[kind];
            all.misses[kind] += part->counts.misses[kind];
        }
        all.waits += part->counts.waits;
        all.evictions += part->counts.evictions;
        all.entries += part->counts.entries;
        all.bytes += part->counts.bytes;
        pthread_mutex_unlock(&part->lock);
    }
    return all;
}
