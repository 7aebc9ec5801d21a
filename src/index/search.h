/* Answers one query, segment by segment. Each step of that has a file of its own, and all of them
 * share the state below. */
#ifndef AISLE_INDEX_SEARCH_H
#define AISLE_INDEX_SEARCH_H

#include "index/field_order.h"
#include "index/kernels.h"
#include "query/engine.h"

/* What is known of a segment once it has been searched. */
typedef struct searched_part {
    const price_table *prices; /* NULL until needed */
    const uint64_t *matches;   /* NULL if there are none */
    const uint64_t *among;     /* those that pass `variants_among`; NULL until needed */
} searched_part;

typedef struct spare_bits {
    uint64_t words[SEGMENT_MAX_WORDS];
    struct spare_bits *next;
} spare_bits;

typedef struct search {
    const generation *index;
    field_orders *orders;
    const engine_query *query;
    const kernels *run;
    arena *pool;
    searched_part *parts;
    size_t largest_part; /* its number of offers, with KERNEL_SLACK */
    spare_bits *spare;
    size_t filter_steps;
    bool is_late;

    /* The segment being searched. */
    uint32_t part_number;
    const generation_part *part;
    const segment *segment;
    const price_table *prices;
    const uint64_t *split_offers; /* NULL if it has none, or products do not matter */
} search;

status index_search(engine_result *out, const generation *index, field_orders *orders,
                    const engine_query *query, arena *pool, error *err);

void search_enter_part(search *self, uint32_t number);

/* A bitset for the segment being searched, whose contents are undefined. */
uint64_t *search_take_bits(search *self);
void search_return_bits(search *self, uint64_t *bits);

/* Once it is, steps may leave their work undone: the answer is thrown away. */
bool search_is_late(search *self);

const price_table *search_prices(search *self, size_t part_number);

/* Makes it the segment being searched again, once they all have been. */
void search_return_to(search *self, uint32_t part_number);

/* Whether the offer passes the query's `variants_among`. Only once every segment is searched. */
bool search_is_among(search *self, uint32_t part_number, size_t offer_number);

#endif
