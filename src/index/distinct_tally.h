/* Counts the distinct values of one field in each group, across segments. */
#ifndef AISLE_INDEX_DISTINCT_TALLY_H
#define AISLE_INDEX_DISTINCT_TALLY_H

#include "base/string_table.h"
#include "index/value_rows.h"

/* Starts with only `wanted` set. */
typedef struct distinct_tally {
    const counted_field *wanted;
    string_table keys;
    VECTOR(uint32_t) latest_groups; /* beside the keys: the group that last had it, plus one */
    VECTOR(struct key_list) lists;  /* by group */
    bool is_finishing;
} distinct_tally;

/* The rows are of the segment being searched, in groups below `group_count`. */
status distinct_tally_add(distinct_tally *tally, const group_rows *rows, size_t group_count,
                          const search *self, arena *pool, error *err);

/* Once for each group. */
uint64_t distinct_tally_finish(distinct_tally *tally, size_t group);
void distinct_tally_free(distinct_tally *tally);

#endif
