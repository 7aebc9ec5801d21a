/* Where a page of hits ended. The same offers may be laid out otherwise by the next page, once live
 * changes have been replayed or merged, so a position names its offer and only hints at its place.
 */
#ifndef AISLE_INDEX_POSITION_H
#define AISLE_INDEX_POSITION_H

#include "index/sort_keys.h"

/* In the search's arena. */
slice position_write(const search *self, const candidate *last);

/* Reads the query's `after`. False if no live offer fits it. */
bool position_read(candidate *out, search *self, const sort_keys *sort);

#endif
