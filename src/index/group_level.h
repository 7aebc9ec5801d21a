/* Splits groups by one more grouping, and numbers the smaller groups from zero, across segments. */
#ifndef AISLE_INDEX_GROUP_LEVEL_H
#define AISLE_INDEX_GROUP_LEVEL_H

#include "index/bucket_codes.h"

typedef struct subgroup {
    uint32_t parent; /* among the groups that are split */
    uint32_t code;
} subgroup;

/* Starts with only `codes.wanted` set. */
typedef struct group_level {
    bucket_codes codes;
    string_table subgroups;

    /* While there are few, each one's number plus one is also here, by parent and code. */
    uint32_t *grid;
    size_t grid_parents;
    size_t grid_codes;
} group_level;

static inline size_t group_level_count(const group_level *level)
{
    return string_table_count(&level->subgroups);
}

/* The rows are of the segment that its codes have entered, in groups below `parent_count`. They
 * become those of the smaller groups, and may then be in `pool`. */
status group_level_split(group_rows *rows, group_level *level, size_t parent_count,
                         const search *self, arena *pool, error *err);

subgroup group_level_get(const group_level *level, size_t number);
void group_level_free(group_level *level);

#endif
