/* Products that one worker of a walk has gathered, to be priced and read together. */
#ifndef AISLE_PUBLISHING_PRODUCT_BATCH_H
#define AISLE_PUBLISHING_PRODUCT_BATCH_H

#include "publishing/product_walk.h"

typedef struct product_batch product_batch;

/* Borrows all. `channels` are beside the layout's. */
product_batch *product_batch_new(const product_walk *walk, size_t worker, price_cache *prices,
                                 const channel *const *channels);

/* Adds what it has visited to *totals. Accepts NULL. */
void product_batch_close(walk_totals *totals, product_batch *self);

/* The product has the live offers of these runs, which may be none. A full batch is flushed. */
status product_batch_add(product_batch *self, product_key key, const located_run *runs,
                         size_t run_count, error *err);

/* Visits the products that it holds, and forgets them. */
status product_batch_flush(product_batch *self, error *err);

#endif
