/* The column of a quick field that has been patched. It is made from the pages when a filter, a
 * facet or a sort first asks for it, and is handed on until the field is patched again. */
#ifndef AISLE_INDEX_QUICK_COLUMN_H
#define AISLE_INDEX_QUICK_COLUMN_H

#include "index/segment.h"

typedef struct quick_column quick_column;

/* Borrowed from the segment. */
column quick_column_get(const segment *offers, quick_field which);

/* One of other counts, for each offer of a segment. The caller releases it. */
quick_column *quick_column_of_stock(const int64_t *counts, size_t offer_count);
column quick_column_values(const quick_column *self);

/* Both take NULL. */
quick_column *quick_column_retain(quick_column *self);
void quick_column_release(quick_column *self);

#endif
