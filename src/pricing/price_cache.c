#include "pricing/price_cache.h"

#include "base/clock.h"
#include "base/shared_block.h"

/* What nobody has asked for in this long is probably of a channel that is gone. */
enum { BUCKET_COUNT = 1 << 16, IDLE_SECONDS = 3600, KEPT_VARIANTS = 2 };

/* So many entries are looked at for each that is added, which keeps the obsolete ones few. */
enum { SWEPT_PER_ENTRY = 32 };

struct price_cache {
    pthread_mutex_t lock;
    size_t most_bytes;
    price_memory memory;
    cache_entry ring;   /* its `older` is the newest entry, and its `newer` the oldest */
    cache_entry *swept; /* the last that the sweep passed, or `ring` */
    cache_entry *buckets[BUCKET_COUNT];
};

price_cache *price_cache_new(size_t most_bytes)
{
    price_cache *cache = NEW(price_cache);

    pthread_mutex_init(&cache->lock, NULL);
    cache->most_bytes = most_bytes;
    cache->memory = PRICE_MEMORY_EMPTY;
    cache->ring.newer = &cache->ring;
    cache->ring.older = &cache->ring;
    cache->swept = &cache->ring;
    return cache;
}

void price_cache_limit(price_cache *cache, size_t most_bytes)
{
    pthread_mutex_lock(&cache->lock);
    cache->most_bytes = most_bytes;
    pthread_mutex_unlock(&cache->lock);
}

size_t price_cache_bytes(const price_cache *cache)
{
    return cache->memory.bytes;
}

price_memory *price_cache_memory(price_cache *cache)
{
    return &cache->memory;
}

void price_cache_release(price_cache *cache, cache_entry *entry)
{
    if (entry != NULL && --entry->holders == 0)
        entry->destroy(entry, &cache->memory);
}

static cache_entry **bucket_of(price_cache *cache, cache_key key)
{
    return &cache->buckets[(key.batch + key.owner) % BUCKET_COUNT];
}

static bool has_key(const cache_entry *entry, cache_key key)
{
    return entry->key.batch == key.batch && entry->key.owner == key.owner;
}

static void leave_ring(price_cache *cache, cache_entry *entry)
{
    if (cache->swept == entry)
        cache->swept = entry->older;
    entry->newer->older = entry->older;
    entry->older->newer = entry->newer;
}

static void enter_ring(price_cache *cache, cache_entry *entry)
{
    entry->newer = &cache->ring;
    entry->older = cache->ring.older;
    entry->older->newer = entry;
    cache->ring.older = entry;
    entry->used_at = clock_now();
}

static void drop(price_cache *cache, cache_entry *entry)
{
    cache_entry **link = bucket_of(cache, entry->key);

    while (*link != entry)
        link = &(*link)->same_bucket;
    *link = entry->same_bucket;
    leave_ring(cache, entry);
    shared_release(entry->is_obsolete);
    price_cache_release(cache, entry);
}

void price_cache_free(price_cache *cache)
{
    while (cache->ring.newer != &cache->ring)
        drop(cache, cache->ring.newer);
    price_memory_free(&cache->memory);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

cache_entry *price_cache_find(price_cache *cache, cache_key key, uint64_t variant, int64_t at)
{
    cache_entry *found = NULL;

    pthread_mutex_lock(&cache->lock);
    for (cache_entry *entry = *bucket_of(cache, key);
         entry != NULL && !cache_entry_fits(found, variant, at); entry = entry->same_bucket) {
        if (has_key(entry, key) && (found == NULL || cache_entry_fits(entry, variant, at)))
            found = entry;
    }
    if (found != NULL) {
        found->holders++;
        leave_ring(cache, found);
        enter_ring(cache, found);
    }
    pthread_mutex_unlock(&cache->lock);
    return found;
}

/* Each write of an offer and each release leaves segments behind. Their prices would otherwise
 * fill the cache to its limit, however small the catalog. */
static void sweep(price_cache *cache)
{
    for (int step = 0; step < SWEPT_PER_ENTRY; step++) {
        cache_entry *next = cache->swept->newer;

        if (next != &cache->ring && *next->is_obsolete)
            drop(cache, next);
        else
            cache->swept = next;
    }
}

void price_cache_add(price_cache *cache, cache_entry *entry, const offer_columns *offers)
{
    cache_entry **bucket = bucket_of(cache, entry->key);
    size_t variants = 0;

    entry->holders++;
    entry->is_obsolete = shared_retain(offers->is_closed);
    pthread_mutex_lock(&cache->lock);
    sweep(cache);
    entry->same_bucket = *bucket;
    *bucket = entry;
    enter_ring(cache, entry);
    for (cache_entry *other = entry, *next; other != NULL; other = next) {
        next = other->same_bucket;
        if (has_key(other, entry->key) && ++variants > KEPT_VARIANTS)
            drop(cache, other);
    }
    while (cache->ring.newer != entry &&
           (cache->memory.bytes > cache->most_bytes ||
            cache->ring.newer->used_at < entry->used_at - IDLE_SECONDS))
        drop(cache, cache->ring.newer);
    pthread_mutex_unlock(&cache->lock);
}
