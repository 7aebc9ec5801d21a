/* Each offer's place in a field's order, for a field with at most one value an offer. Facets read
 * this and not the segments' columns: it needs no translation, is often half their size, and lies
 * in large pages, where scattered reads cost far less. */
#ifndef AISLE_INDEX_PLACE_COLUMN_H
#define AISLE_INDEX_PLACE_COLUMN_H

#include "index/match_list.h"

/* Gives each of the order's dense columns its `narrow` or `wide` places, if they fit and it has
 * none. */
void place_columns_make(field_order *order, const generation *index);

/* Adds the matches, or their runs if the query counts products, to the count of each place. False
 * if this column cannot. */
bool place_column_count(uint32_t *counts, const field_order *order, search *self,
                        match_list *matches);

#endif
