/* Numbers a field's distinct values across all the segments of a generation, from 1 and in the
 * order of their keys, so that facets and sorts handle integers. Zero is no value.
 *
 * Live changes make many generations a second. Each one's order is derived from the latest that was
 * made, and shares with it all that has not changed. */
#ifndef AISLE_INDEX_FIELD_ORDER_H
#define AISLE_INDEX_FIELD_ORDER_H

#include "index/generation.h"
#include "index/value_numbering.h"

#include <pthread.h>

/* Its arrays are shared blocks. */
typedef struct ordered_column {
    column values;
    const uint32_t *places; /* by the column's value plus one */
    const uint8_t *narrow;  /* by offer, as in place_column.h; at most one of the two is set */
    const uint16_t *wide;
    const void *place_block; /* which those two lie in */
    bool is_even;            /* set with those, if the offers of each run have the same place */
    const uint32_t
        *sizes; /* by value, its offers and then its runs; NULL until values are searched */
} ordered_column;

typedef struct field_order {
    atomic_size_t holders;
    field which;
    uint32_t count;
    uint32_t number_count; /* the values that are numbers, which come first */
    const slice *entries;  /* by place, in any of its spellings. No live offer need have it */
    const uint8_t *depths; /* by place, for categories: 0 for a root */
    value_numbering *numbering;
    ordered_column *parts;
    size_t part_count;
    const generation *index;
    _Atomic uint64_t
        *spellings; /* by place, once settled: the commonest's part and value plus one */
    _Atomic(struct value_names *) names; /* NULL until its values are searched */
    struct field_order *next;
} field_order;

/* What a line of generations shares. */
typedef struct order_history {
    atomic_size_t holders;
    pthread_mutex_t making;
    VECTOR(field_order *) latest; /* of each field */
    arena text;
} order_history;

enum { FIELD_ORDER_LISTS = 128 };

/* One generation's. Orders are made on first use and then read without a lock. */
typedef struct field_orders {
    _Atomic(field_order *) lists[FIELD_ORDER_LISTS]; /* by the hash of the name */
    order_history *history;

    /* Set in those of one search at a store, which hold only the fields that the store decides. */
    struct store_view *store;
    struct field_orders *shared;
} field_orders;

/* `earlier` is NULL, or of the generation that this one follows by live changes alone. */
void field_orders_open(field_orders *out, const field_orders *earlier);
void field_orders_close(field_orders *orders);

/* As segment_column, but at the store if the orders have one. */
column field_orders_column(const field_orders *orders, const generation *index, size_t part,
                           field which);

/* Those that hold the field's order. */
field_orders *field_orders_of(field_orders *orders, field which);

/* Borrowed from `orders` or, for a field that no segment has, from `pool`. */
const field_order *field_order_get(field_orders *orders, const generation *index, field which,
                                   arena *pool);

/* The first place whose key is not below `key`, or one past the last. */
uint32_t field_order_find(const field_order *order, slice key);

/* For a dense column. Its places by offer are in the cache, if a facet has just read them. */
static inline uint32_t ordered_column_place(const ordered_column *of_part, size_t offer_number)
{
    if (of_part->place_block == NULL)
        return of_part->places[of_part->values.dense[offer_number]];
    return of_part->narrow != NULL ? of_part->narrow[offer_number] : of_part->wide[offer_number];
}

/* The first of the column's values whose place is not below this one. */
uint32_t ordered_column_find(const ordered_column *of_part, uint32_t place);

/* The commonest among the live offers. */
slice field_order_spelling(const field_order *order, uint32_t place);

#endif
