/* Numbers a field's distinct values across all the segments of a generation, from 1 and in the
 * order of their keys, so that facets and sorts handle integers. Zero is no value. */
#ifndef AISLE_INDEX_FIELD_ORDER_H
#define AISLE_INDEX_FIELD_ORDER_H

#include "index/generation.h"

#include <pthread.h>

typedef struct ordered_column {
    column values;
    const uint32_t *places; /* by the column's value plus one */
    const uint8_t *narrow;  /* by offer, as in place_column.h; at most one of the two is set */
    const uint16_t *wide;
} ordered_column;

typedef struct field_order {
    field which;
    uint32_t count;
    uint32_t number_count; /* the values that are numbers, which come first */
    ordered_column *parts;
    slice *entries;  /* by place: the value in its commonest spelling among the live offers */
    uint8_t *depths; /* by place, for categories: 0 for a root */
    void *place_memory;
    _Atomic(struct value_names *) names; /* NULL until its values are searched */
    arena pool;
    struct field_order *next;
} field_order;

/* Orders are made on first use and then read without a lock. */
typedef struct field_orders {
    _Atomic(field_order *) first;
    pthread_mutex_t making;
} field_orders;

/* Borrowed from `orders` or, for a field that no segment has, from `pool`. */
const field_order *field_order_get(field_orders *orders, const generation *index, field which,
                                   arena *pool);
void field_orders_free(field_orders *orders);

/* The first place whose key is not below `key`, or one past the last. */
uint32_t field_order_find(const field_order *order, slice key);

#endif
