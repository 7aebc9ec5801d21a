/* Builds segments from stored offers, on every core, with each product's offers side by side. */
#ifndef AISLE_INDEX_APPEND_H
#define AISLE_INDEX_APPEND_H

#include "index/index_update.h"
#include "model/product.h"

/* `wanted` has a bitset of entries for each layer, or NULL for none of them. The new segments are
 * added to `index`, also after a failure. So many of them, `in_order`, are only being built again
 * and were not displaced. */
status index_append(generation *index, const index_update *update, const product_grouping *grouping,
                    uint64_t *const *wanted, size_t in_order, error *err);

#endif
