#include "index/group_level.h"

enum { MOST_GRID_CELLS = 1 << 20 };

static uint32_t number_of(group_level *level, subgroup which)
{
    return string_table_add(&level->subgroups, (slice){(const char *)&which, sizeof which});
}

/* It starts empty whenever it grows, which doubling makes rare. */
static bool fit_grid(group_level *level, size_t parents)
{
    size_t codes = bucket_codes_count(&level->codes);

    if (parents * codes > MOST_GRID_CELLS)
        return false;
    if (parents > level->grid_parents || codes > level->grid_codes) {
        free(level->grid);
        level->grid_parents = 2 * parents;
        level->grid_codes = 2 * codes;
        level->grid = NEW_ARRAY(uint32_t, level->grid_parents * level->grid_codes);
    }
    return true;
}

static void number_by_grid(group_level *level, const value_rows *rows)
{
    uint32_t *groups = rows->rows.groups;
    const uint32_t *codes = rows->values;
    uint32_t *grid = level->grid;
    size_t width = level->grid_codes;

    for (size_t i = 0, count = rows->rows.count; i < count; i++) {
        uint32_t *cell = &grid[groups[i] * width + codes[i]];

        if (*cell == 0)
            *cell = number_of(level, (subgroup){groups[i], codes[i]}) + 1;
        groups[i] = *cell - 1;
    }
}

/* Two values of an offer may be in one bucket, where it counts once. */
static void drop_repeats(group_rows *rows, size_t group_count, arena *pool)
{
    uint16_t *latest = ARENA_ZEROED(pool, uint16_t, group_count); /* offer plus one */
    size_t kept = 0;

    for (size_t i = 0; i < rows->count; i++) {
        if (latest[rows->groups[i]] == rows->offers[i] + 1)
            continue;
        latest[rows->groups[i]] = (uint16_t)(rows->offers[i] + 1);
        rows->offers[kept] = rows->offers[i];
        rows->groups[kept++] = rows->groups[i];
    }
    rows->count = kept;
}

status group_level_split(group_rows *rows, group_level *level, size_t parent_count,
                         const search *self, arena *pool, error *err)
{
    value_rows valued;
    status result;

    if ((result = value_rows_make(&valued, rows, self, level->codes.wanted->which, pool, err)) !=
            STATUS_OK ||
        (result = bucket_codes_assign(&level->codes, &valued, err)) != STATUS_OK)
        return result;
    *rows = valued.rows;
    if (fit_grid(level, parent_count)) {
        number_by_grid(level, &valued);
    } else {
        for (size_t i = 0; i < rows->count; i++)
            rows->groups[i] = number_of(level, (subgroup){rows->groups[i], valued.values[i]});
    }
    if (valued.has_repeats)
        drop_repeats(rows, group_level_count(level), pool);
    return STATUS_OK;
}

subgroup group_level_get(const group_level *level, size_t number)
{
    subgroup found;

    memcpy(&found, string_table_get(&level->subgroups, number).data, sizeof found);
    return found;
}

void group_level_free(group_level *level)
{
    bucket_codes_free(&level->codes);
    string_table_free(&level->subgroups);
    free(level->grid);
}
