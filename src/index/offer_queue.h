/* The order in which stored offers go into segments: each product's together, and products by shelf
 * (model/shelf.h). A category or a word is then in few segments, and in few stretches of those. */
#ifndef AISLE_INDEX_OFFER_QUEUE_H
#define AISLE_INDEX_OFFER_QUEUE_H

#include "feed/stored_offers.h"
#include "model/product.h"

/* Only so many products are sorted at a time, so that the part of the snapshots that is then read
 * out of order fits the page cache. */
enum { WINDOW_BITS = 19, WINDOW_PRODUCTS = 1 << WINDOW_BITS };

typedef struct queued_offer {
    uint32_t layer;
    uint32_t entry;
    uint32_t product; /* numbered by first appearance */
} queued_offer;

typedef VECTOR(queued_offer) offer_queue;

/* `wanted` has, for each layer, a bitset of its entries or NULL. The caller frees the items, also
 * after a failure. */
status offer_queue_make(offer_queue *out, const stored_offers *offers,
                        const product_grouping *grouping, uint64_t *const *wanted, error *err);

/* That order jumps about in the snapshots, so a walk of it asks ahead for what it will need. */
void offer_queue_prefetch(const offer_queue *queue, const stored_offers *offers, size_t at);

#endif
