/* The prices of PRICE_BLOCK_OFFERS neighbouring offers. A block never changes and is counted, so
 * that tables can share it wherever the same rules bear on it. */
#ifndef AISLE_PRICING_PRICE_BLOCK_H
#define AISLE_PRICING_PRICE_BLOCK_H

#include "pricing/block_terms.h"
#include "pricing/plan.h"
#include "pricing/price_memory.h"

typedef struct price_block {
    atomic_size_t holders;
    uint64_t serial;
    price_memory *memory;
    amount *owned[2];    /* the columns that it took from there */
    const amount *price; /* either may point into the batch's own column */
    const amount *regular;
    amount_range bounds; /* no price lies outside them */
    bool has_unsold;
    uint64_t without_rate[PRICE_BLOCK_WORDS];
    uint64_t too_large[PRICE_BLOCK_WORDS];
} price_block;

/* `on_sale` has a bit for each offer of the block. The result has one holder. */
price_block *price_block_new(const channel_plan *plan, const offer_columns *columns, size_t number,
                             const block_terms *terms, const uint64_t *on_sale,
                             price_memory *memory);
void price_block_release(price_block *block);

#endif
