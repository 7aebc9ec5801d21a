/* A product as the line of JSON that its index takes. Its `_id` is what product_key_write gives. */
#ifndef AISLE_OPENSEARCH_DOCUMENT_H
#define AISLE_OPENSEARCH_DOCUMENT_H

#include "opensearch/layout.h"
#include "query/prices.h"

enum { SHARE_BITS = 12, SHARE_COUNT = 1 << SHARE_BITS };

static inline size_t document_share(product_key key)
{
    return key.high >> (64 - SHARE_BITS);
}

typedef struct channel_price {
    offer_prices prices;
    bool is_sold;
} channel_price;

typedef struct document_offer {
    offer item;   /* as stored, with its source, its own popularity and its stores' patches */
    amount score; /* what events add to its popularity, or zero */
    const channel_price *prices; /* beside the layout's channels */
} document_offer;

/* One thread at a time. It remembers how words read, so it should serve many documents. */
typedef struct document_writer document_writer;

/* Borrows the layout. */
document_writer *document_writer_new(const index_layout *layout);
void document_writer_free(document_writer *self); /* accepts NULL */

/* Starts a document. With no offer added it is a tombstone, which no search finds. */
void document_begin(document_writer *self, product_key key);

/* Keeps nothing of `added`. The offers' order does not matter. */
void document_add(document_writer *self, const document_offer *added);

/* *out has no line break, and is borrowed until the next document is begun. The digest is the
 * caller's: a hash of all that it added, and zero for a tombstone.
 * STATUS_TOO_LARGE: the product has more than DOCUMENT_MOST_OFFERS offers. */
status document_finish(slice *out, document_writer *self, uint64_t digest, error *err);

#endif
