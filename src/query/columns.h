/* What an engine shows of a batch of offers so that they can be priced together. */
#ifndef AISLE_QUERY_COLUMNS_H
#define AISLE_QUERY_COLUMNS_H

#include "base/string_sort.h"
#include "query/filter.h"

#include <stdatomic.h>

enum {
    COLUMNS_MAX_OFFERS = UINT16_MAX,
    PRICE_BLOCK_OFFERS = 1024,
    PRICE_BLOCK_COUNT = (COLUMNS_MAX_OFFERS + PRICE_BLOCK_OFFERS - 1) / PRICE_BLOCK_OFFERS,
};

/* Of one block of offers. */
typedef struct price_page {
    const amount *price;
    const amount *sale_price; /* this and the next two are each NULL if no offer has one */
    const moment *sale_starts;
    const moment *sale_ends;
    uint64_t revision; /* the batch's, when one of these offers was last patched */
} price_page;

/* Offers are numbered from zero. Nothing here ever changes, and any thread may read it. */
typedef struct offer_columns offer_columns;

/* Ids to look for, whatever their source. */
typedef struct id_search {
    const uint64_t *hashes; /* slice_hash of each */
    size_t count;
    string_getter get;
    void (*found)(void *context, uint32_t id_number, size_t offer_number);
    void *context;
} id_search;

struct offer_columns {
    uint64_t serial;   /* no other offers in the process have had it, so it may key a cache */
    uint64_t revision; /* likewise for the patches to their quick fields; zero if there are none */
    const atomic_bool *is_closed; /* a shared block, which a cache may keep to learn of their end */
    size_t count;
    const currency *currency;
    price_page pages[PRICE_BLOCK_COUNT];

    /* Sets the bit of each offer that a node of FILTER_VALUES takes. They all start as zeros. */
    void (*select)(uint64_t *bits, const offer_columns *self, const filter *node);
    void (*find_ids)(const offer_columns *self, const id_search *wanted);
    slice (*source_of)(const offer_columns *self, size_t offer_number);
    slice (*id_of)(const offer_columns *self, size_t offer_number);
};

typedef struct offer_batch {
    const offer_columns *columns;
    const uint64_t *live; /* a bit for each offer that is not deleted, or NULL if none is */
} offer_batch;

typedef struct batch_list {
    const offer_batch *items;
    size_t count;
} batch_list;

#endif
