/* `stock` and `availability` as one store has them, for one search. Nothing is kept for the next:
 * a store's availability is a few operations on bitsets away, and columns for every store would
 * take more memory than the rest of the index. */
#ifndef AISLE_INDEX_STORE_VIEW_H
#define AISLE_INDEX_STORE_VIEW_H

#include "index/generation.h"
#include "model/location_stock.h"

typedef struct store_view store_view;

/* Whether some offer names the store, or lately did. */
bool generation_has_store(const generation *index, slice store);

/* Adds the names of all those. */
void generation_list_stores(string_table *out, const generation *index);

/* It lives in the pool, and the caller closes it. */
store_view *store_view_open(const generation *index, slice store, arena *pool);
void store_view_close(store_view *self);

/* For a field that location_decides. It lasts until the view is closed. */
column store_view_column(store_view *self, size_t part, field_id id);

/* Sets in `out`, which is clear, the offers among `wanted` that a node of FILTER_VALUES on such a
 * field takes, and perhaps others. */
void store_view_select(uint64_t *out, store_view *self, size_t part, const filter *node,
                       const uint64_t *wanted);

availability store_view_availability(store_view *self, size_t part, size_t offer_number);

#endif
