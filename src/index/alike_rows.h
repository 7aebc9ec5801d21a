/* Most rows of a segment have the same buckets as some earlier one. Telling so takes far less than
 * finding their group, so only the first of each kind needs that. */
#ifndef AISLE_INDEX_ALIKE_ROWS_H
#define AISLE_INDEX_ALIKE_ROWS_H

#include "index/group_level.h"

typedef struct alike_rows {
    group_rows firsts;
    const uint16_t *kinds;  /* of each row */
    const uint16_t *places; /* of each kind among the first ones, plus one */
} alike_rows;

/* False if the kinds could be too many or an offer could be of several. The levels have entered the
 * rows' segment. */
bool alike_rows_find(alike_rows *out, const group_rows *rows, const group_level *levels,
                     size_t level_count, arena *pool);

/* Once the first ones have their groups, gives them to the rest. */
void alike_rows_follow(const group_rows *rows, const alike_rows *alike);

#endif
