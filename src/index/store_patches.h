/* The live patches of stores' stock that lie over one segment, until a fold indexes their offers
 * again. They are counted, and a generation shares with the one before it each store's that it has
 * not added to. NULL is none. */
#ifndef AISLE_INDEX_STORE_PATCHES_H
#define AISLE_INDEX_STORE_PATCHES_H

#include "index/store_stock.h"

typedef struct store_patches store_patches;

/* Replaces *self with a copy first, if it is shared. */
void store_patches_add(store_patches **self, slice store, size_t offer_number, int64_t stock);

/* In order, so that the last for an offer holds. */
stock_list store_patches_of(const store_patches *self, slice store);

/* Adds the stores that have any. */
void store_patches_list_names(string_table *out, const store_patches *self);

void store_patches_retain(store_patches *self);
void store_patches_release(store_patches *self);

#endif
