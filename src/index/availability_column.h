/* The column of `availability` once it has been patched. Every ranked search reads it, so a patch
 * changes a copy of it, where the other quick fields' columns are made anew. It is a shared block.
 */
#ifndef AISLE_INDEX_AVAILABILITY_COLUMN_H
#define AISLE_INDEX_AVAILABILITY_COLUMN_H

#include "index/segment.h"

enum { AVAILABILITY_COUNT = AVAILABILITY_BACKORDER + 1 };

typedef struct availability_column availability_column;

/* Made on first use, and borrowed from the segment. */
column availability_column_get(const segment *offers);

/* The same without `dense`, which a filter does not need and each patch would have to copy. */
column availability_postings_get(const segment *offers);

/* One of other availabilities, in `pool`. `states` has a bitset for each, in their order. */
column availability_column_of(const segment *offers, const uint64_t *states, arena *pool);

/* Keeps the column, if it has been made, in step with a patch to a segment that is not shared. */
void availability_column_set(segment *offers, size_t offer_number, availability state);

#endif
