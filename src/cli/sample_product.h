/* Invents products from the tables of sample_goods.h.
 * No expression draws twice, since C leaves the order of the draws to the compiler. */
#ifndef AISLE_CLI_SAMPLE_PRODUCT_H
#define AISLE_CLI_SAMPLE_PRODUCT_H

#include "base/arena.h"
#include "cli/sample_feed.h"
#include "cli/sample_random.h"

/* The caller seeds the dice, and frees the pool and the buffer. */
typedef struct sample_maker {
    sample_random dice;
    size_t products;
    arena pool; /* holds the product at hand */
    buffer scratch;
} sample_maker;

#define SAMPLE_PRINTED(maker, ...) slice_of(arena_printf(&(maker)->pool, __VA_ARGS__))

typedef struct sample_product {
    const sample_department *department;
    const sample_kind *kind;
    size_t number;
    slice series;
    slice model;
    slice title;
    unsigned list_euros;
    sample_row row; /* what all its offers have in common */
} sample_product;

void sample_product_invent(sample_product *out, sample_maker *maker);

#endif
