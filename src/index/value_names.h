/* What it takes to search a field's values. It is made on first use, and kept with the order. */
#ifndef AISLE_INDEX_VALUE_NAMES_H
#define AISLE_INDEX_VALUE_NAMES_H

#include "index/field_order.h"
#include "query/name_index.h"

typedef struct value_names {
    name_index *index;   /* a name's number is its place less one */
    uint64_t *by_offers; /* the value_rank of each place, rising, by a count that none exceeds */
    uint64_t *by_products;
    uint32_t *parents; /* by place: the category above, or zero */
} value_names;

/* Larger counts come first, and then the order of the values. */
static inline uint64_t value_rank(uint32_t count, uint32_t place)
{
    return (uint64_t)~count << 32 | place;
}

/* NULL if the order has no values. */
const value_names *value_names_get(field_orders *orders, const generation *index,
                                   const field_order *order, analyzer *reader);
void value_names_free(value_names *self);

#endif
