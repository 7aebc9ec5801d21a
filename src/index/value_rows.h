/* The matches of one segment as an aggregation works on them: a row for each offer and group that
 * it is in, and then one for each of those and each value that the offer has of a field. */
#ifndef AISLE_INDEX_VALUE_ROWS_H
#define AISLE_INDEX_VALUE_ROWS_H

#include "index/decoded_column.h"
#include "index/search.h"

/* In order of offer. */
typedef struct group_rows {
    uint16_t *offers;
    uint32_t *groups;
    size_t count;
} group_rows;

/* Whether each row's place is its offer's number, if no offer has two rows. */
static inline bool group_rows_are_whole(const group_rows *rows)
{
    return rows->count > 0 && rows->offers[rows->count - 1] == rows->count - 1;
}

/* The field's column in the segment being searched. A price has none, and each offer's is a value
 * of its own. */
column value_source(const search *self, field which);

/* What each of its values plus one stands for, as in decoded_column.h. */
const decimal *value_source_numbers(const column *source, const search *self, field which,
                                    arena *pool);

/* It shares the arrays of its group_rows, unless an offer has several values. */
typedef struct value_rows {
    group_rows rows;
    uint32_t *values; /* each plus one, or zero for an offer that has none */
    field which;
    column source;
    bool has_repeats;
} value_rows;

/* Of the segment being searched, in `pool`. STATUS_TOO_LARGE: there would be too many rows. */
status value_rows_make(value_rows *out, const group_rows *rows, const search *self, field which,
                       arena *pool, error *err);

/* The error for a value that is NUMBER_TOO_LONG. */
status value_rows_refuse(const value_rows *rows, uint32_t value_plus_one, error *err);

/* The key under which a value is told from others. */
slice value_rows_key(const value_rows *rows, uint32_t value_plus_one, bool is_numeric);

#endif
