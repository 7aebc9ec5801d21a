#include "index/alike_rows.h"

enum { MOST_KINDS_PER_ROW = 4 };

static size_t kinds_of(const bucket_codes *codes)
{
    return codes->wanted->kind == GROUP_BY_VALUE ? codes->source.value_count + 1
                                                 : bucket_codes_count(codes);
}

/* Makes each row's kind one digit longer. In two bytes, since vectors multiply those quickly. */
static void add_level(uint16_t *restrict kinds, const group_rows *rows, const bucket_codes *codes)
{
    const uint16_t *offers = rows->offers;
    const uint16_t *dense = codes->source.dense;
    const uint32_t *by_value = codes->by_value;
    uint16_t base = (uint16_t)kinds_of(codes);
    size_t count = rows->count;

    if (codes->wanted->kind != GROUP_BY_VALUE && group_rows_are_whole(rows)) {
        for (size_t i = 0; i < count; i++)
            kinds[i] = (uint16_t)((uint32_t)kinds[i] * base + by_value[dense[i]]);
    } else if (codes->wanted->kind != GROUP_BY_VALUE) {
        for (size_t i = 0; i < count; i++)
            kinds[i] = (uint16_t)((uint32_t)kinds[i] * base + by_value[dense[offers[i]]]);
    } else if (group_rows_are_whole(rows)) {
        for (size_t i = 0; i < count; i++)
            kinds[i] = (uint16_t)((uint32_t)kinds[i] * base + dense[i]);
    } else {
        for (size_t i = 0; i < count; i++)
            kinds[i] = (uint16_t)((uint32_t)kinds[i] * base + dense[offers[i]]);
    }
}

bool alike_rows_find(alike_rows *out, const group_rows *rows, const group_level *levels,
                     size_t level_count, arena *pool)
{
    size_t count = rows->count;
    size_t kind_count = 1;

    for (size_t i = 0; i < level_count; i++) {
        const bucket_codes *codes = &levels[i].codes;

        kind_count *= kinds_of(codes);
        if (codes->source.dense == NULL || codes->has_strays ||
            kind_count > MINIMUM(MOST_KINDS_PER_ROW * count, UINT16_MAX))
            return false;
    }

    uint16_t *kinds = ARENA_ZEROED(pool, uint16_t, count);
    uint16_t *places = ARENA_ZEROED(pool, uint16_t, kind_count);
    uint16_t *offers = ARENA_ARRAY(pool, uint16_t, MINIMUM(kind_count, count));
    size_t found = 0;

    for (size_t i = 0; i < level_count; i++)
        add_level(kinds, rows, &levels[i].codes);
    for (size_t i = 0; i < count; i++) {
        if (__builtin_expect(places[kinds[i]] == 0, 0)) {
            offers[found++] = rows->offers[i];
            places[kinds[i]] = (uint16_t)found;
        }
    }
    *out = (alike_rows){{offers, ARENA_ZEROED(pool, uint32_t, found), found}, kinds, places};
    return true;
}

void alike_rows_follow(const group_rows *rows, const alike_rows *alike)
{
    uint32_t *restrict groups = rows->groups;

    for (size_t i = 0, count = rows->count; i < count; i++)
        groups[i] = alike->firsts.groups[alike->places[alike->kinds[i]] - 1];
}
