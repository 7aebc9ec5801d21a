/* Which offers are shown as one hit. */
#ifndef AISLE_MODEL_PRODUCT_H
#define AISLE_MODEL_PRODUCT_H

#include "model/offer.h"

enum { PRODUCT_MAX_FIELDS = 8 };

#define PRODUCTS_BY_DEFAULT "group_id"

/* A 128-bit hash of what the product's offers have in common, so it is the same in every segment
 * and every release without anyone handing out numbers. */
typedef struct product_key {
    uint64_t high;
    uint64_t low;
} product_key;

/* The catalog's `products_by`: the first of these fields that an offer has decides. */
typedef struct product_grouping {
    slice text; /* the field names, with commas */
    field fields[PRODUCT_MAX_FIELDS];
    size_t count;
} product_grouping;

/* *out borrows from `text`. */
status product_grouping_parse(product_grouping *out, slice text, error *err);

/* `group_id` joins offers within a source, other fields across sources, in-store GTINs never. */
product_key product_key_of(const offer *item, const product_grouping *grouping, buffer *scratch);

static inline bool product_key_equals(product_key left, product_key right)
{
    return left.high == right.high && left.low == right.low;
}

static inline int product_key_compare(product_key left, product_key right)
{
    return left.high != right.high ? COMPARE(left.high, right.high) : COMPARE(left.low, right.low);
}

/* For sorting keys, or anything that starts with one. */
int product_key_order(const void *left, const void *right);

/* The product's public id: 32 hexadecimal digits. */
void product_key_write(buffer *out, product_key key);
bool product_key_parse(product_key *out, slice text);

#endif
