/* Sums one field's values in each group, across segments, and finds their ends and percentiles. */
#ifndef AISLE_INDEX_NUMBER_TALLY_H
#define AISLE_INDEX_NUMBER_TALLY_H

#include "index/value_rows.h"

/* Starts with only `wanted` set. Each vector is by group, and empty if it is not wanted. */
typedef struct number_tally {
    const summed_field *wanted;
    VECTOR(struct running_sum) sums;
    VECTOR(struct number_ends) ends;
    VECTOR(struct number_list) lists;
    uint64_t unsummed;
} number_tally;

/* The rows are of the segment being searched, in groups below `group_count`. */
status number_tally_add(number_tally *tally, const group_rows *rows, size_t group_count,
                        const search *self, arena *pool, error *err);

number_summary number_tally_finish(number_tally *tally, size_t group, arena *pool);
void number_tally_free(number_tally *tally);

#endif
