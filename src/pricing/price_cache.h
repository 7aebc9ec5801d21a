/* Keeps what pricing has worked out, within a limit on memory: the least recently used goes first.
 * What is of offers that are gone does not wait for the limit. */
#ifndef AISLE_PRICING_PRICE_CACHE_H
#define AISLE_PRICING_PRICE_CACHE_H

#include "pricing/book_parts.h"
#include "pricing/price_memory.h"
#include "pricing/pricing.h"

typedef struct cache_key {
    uint64_t batch;
    uint64_t owner;
} cache_key;

/* The head of whatever is cached. A key keeps its two latest variants, since a cursor may still be
 * on the one before. */
typedef struct cache_entry {
    cache_key key;
    uint64_t variant;
    time_span holds;
    atomic_size_t holders;
    void (*destroy)(struct cache_entry *self, price_memory *memory);

    /* The cache's own. */
    const atomic_bool *is_obsolete;
    int64_t used_at;
    struct cache_entry *same_bucket;
    struct cache_entry *newer;
    struct cache_entry *older;
} cache_entry;

/* Entries add what they take to this, and subtract it when they are destroyed. */
price_memory *price_cache_memory(price_cache *cache);

/* The entry of that variant which holds at that time, else the key's latest, else NULL. The caller
 * releases it. */
cache_entry *price_cache_find(price_cache *cache, cache_key key, uint64_t variant, int64_t at);

static inline bool cache_entry_fits(const cache_entry *entry, uint64_t variant, int64_t at)
{
    return entry != NULL && entry->variant == variant && entry->holds.start <= at &&
           at < entry->holds.end;
}

/* For an entry that is of these offers. The caller keeps its own hold on it. */
void price_cache_add(price_cache *cache, cache_entry *entry, const offer_columns *offers);
void price_cache_release(price_cache *cache, cache_entry *entry);

#endif
