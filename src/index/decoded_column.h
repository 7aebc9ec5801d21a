/* A column's values as numbers, times or places. They are read from their spellings on first use,
 * and kept with the segment. */
#ifndef AISLE_INDEX_DECODED_COLUMN_H
#define AISLE_INDEX_DECODED_COLUMN_H

#include "index/segment.h"
#include "query/aggregation.h"

/* What stands for a value that gives no number. */
#define NUMBER_ABSENT DECIMAL_LOWEST
#define NUMBER_UNREADABLE (DECIMAL_LOWEST + 1)
#define NUMBER_TOO_LONG (DECIMAL_LOWEST + 2)

static inline bool is_number(decimal value)
{
    return value > NUMBER_TOO_LONG;
}

/* Most amounts are few thousandths, and are then summed from a quarter of the memory. */
#define THOUSANDTH (DECIMAL_ONE / 1000)
#define NOT_THOUSANDTHS INT32_MIN

typedef struct decoded_times_list {
    const fine_moment *items;
    bool are_rising_instants; /* as those of a declared field are */
} decoded_times_list;

/* Both are by the column's value plus one, and borrowed from the segment or from `pool`. A value
 * that is no time gives MOMENT_NONE. */
const decimal *decoded_numbers(const segment *offers, const column *values, arena *pool);
decoded_times_list decoded_times(const segment *offers, const column *values, arena *pool);

/* Likewise. A value that is no number, too large or too fine gives NOT_THOUSANDTHS. */
const int32_t *decoded_thousandths(const segment *offers, const column *values, arena *pool);

/* Likewise. A value that is no place has NAN for its degrees. */
const geo_point *decoded_points(const segment *offers, const column *values, arena *pool);

/* Whether the numbers or the times are ready. */
bool decoded_column_is_kept(const segment *offers, const column *values, bool is_time);

/* Of a segment that is being freed. */
void decoded_columns_free(segment *offers);

#endif
