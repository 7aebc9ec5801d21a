/* A channel's prices for searches: derived on first use, and cached until a rule, a rate or the
 * clock changes them. */
#ifndef AISLE_PRICING_PRICING_H
#define AISLE_PRICING_PRICING_H

#include "pricing/rule_book.h"
#include "query/prices.h"

/* Any number of threads and catalogs may share a cache. */
typedef struct price_cache price_cache;

price_cache *price_cache_new(size_t most_bytes);
void price_cache_limit(price_cache *cache, size_t most_bytes);

size_t price_cache_bytes(const price_cache *cache);

/* After all lists that use it are closed. */
void price_cache_free(price_cache *cache);

/* The caller closes the list, and holds the book until then. An offer whose price would be too
 * large is not sold. */
price_list *pricing_open(price_cache *cache, rule_book *book, const channel *sold_on, int64_t now);

#endif
