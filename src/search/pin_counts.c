#include "search/pin_counts.h"

#include "text/value_key.h"

enum { FIRST_LIMIT = 256, LIMIT_GROWTH = 16 };

typedef struct keyed_value {
    facet_value counted;
    slice key; /* which orders equal counts, as in the engine */
} keyed_value;

static int compare_spellings(const void *left, const void *right)
{
    return slice_compare(((const facet_value *)left)->value, ((const facet_value *)right)->value);
}

static int compare_ranks(const void *left_item, const void *right_item)
{
    const keyed_value *left = left_item;
    const keyed_value *right = right_item;

    if (left->counted.count != right->counted.count)
        return COMPARE(right->counted.count, left->counted.count);
    return slice_compare(left->key, right->key);
}

/* A value has one spelling in the whole view. */
static facet_value *find_value(const facet_result *by_spelling, const facet_value *sought)
{
    if (by_spelling->count == 0)
        return NULL;
    return bsearch(sought, by_spelling->values, by_spelling->count, sizeof *sought,
                   compare_spellings);
}

/* With every value of each facet, by spelling. */
static status count_all(engine_result *out, reading *within, const engine_query *query, error *err)
{
    engine_query wider = *query;
    bool is_cut = true;

    for (wider.facet_limit = FIRST_LIMIT; is_cut; wider.facet_limit *= LIMIT_GROWTH) {
        status result = reading_search(out, within, &wider, err);

        if (result != STATUS_OK)
            return result;
        is_cut = false;
        for (size_t i = 0; i < query->facets.count; i++)
            is_cut |= out->facets[i].count == wider.facet_limit;
    }
    for (size_t i = 0; i < query->facets.count; i++)
        memory_sort(out->facets[i].values, out->facets[i].count, sizeof(facet_value),
                    compare_spellings);
    return STATUS_OK;
}

/* Leaves the values whose counts have grown, and by how much. */
static void keep_gains(facet_result *with, const facet_result *without)
{
    size_t kept = 0;

    for (size_t i = 0; i < with->count; i++) {
        const facet_value *before = find_value(without, &with->values[i]);

        with->values[i].count -= before != NULL ? before->count : 0;
        if (with->values[i].count > 0)
            with->values[kept++] = with->values[i];
    }
    with->count = kept;
}

/* Whether no value that was cut off the list can get among the first `shown` by its gain. */
static bool is_enough(const facet_result *listed, const facet_result *gains, size_t limit,
                      size_t shown)
{
    if (listed->count < limit || shown == 0)
        return true;

    uint64_t gap = listed->values[shown - 1].count - listed->values[limit - 1].count;
    size_t unknown = 0;

    for (size_t i = 0; i < gains->count; i++)
        unknown += gains->values[i].count >= gap;
    for (size_t i = 0; i < listed->count; i++) {
        const facet_value *gain = find_value(gains, &listed->values[i]);

        unknown -= gain != NULL && gain->count >= gap;
    }
    return unknown == 0;
}

static void add_gains(facet_result *listed, const facet_result *gains, field which, size_t shown,
                      desk *at)
{
    keyed_value *all = ARENA_ARRAY(&at->pool, keyed_value, gains->count + shown);
    size_t count = gains->count;

    for (size_t i = 0; i < gains->count; i++)
        all[i].counted = gains->values[i];
    for (size_t i = 0; i < listed->count; i++) {
        const facet_value *gain = find_value(gains, &listed->values[i]);

        if (gain != NULL)
            all[gain - gains->values].counted.count += listed->values[i].count;
        else if (i < shown)
            all[count++].counted = listed->values[i];
    }
    for (size_t i = 0; i < count; i++) {
        buffer_clear(&at->scratch);
        value_key_write(&at->scratch, field_type_of(which.id), all[i].counted.value);
        all[i].key = arena_copy(&at->pool, buffer_slice(&at->scratch));
    }
    memory_sort(all, count, sizeof *all, compare_ranks);
    listed->count = MINIMUM(count, shown);
    listed->values = ARENA_ARRAY(&at->pool, facet_value, listed->count);
    for (size_t i = 0; i < listed->count; i++)
        listed->values[i] = all[i].counted;
    if (field_type_of(which.id) == FIELD_TYPE_PRICE) {
        price_range_add(&listed->range, gains->range.least);
        price_range_add(&listed->range, gains->range.most);
    }
}

static status add_to_facet(facet_result *listed, const facet_result *gains, field which,
                           reading *within, const engine_query *whole, error *err)
{
    engine_query wider = *whole;

    wider.facets = (field_list){&which, 1};
    while (!is_enough(listed, gains, wider.facet_limit, whole->facet_limit)) {
        engine_result again;

        wider.facet_limit = MAXIMUM(wider.facet_limit * LIMIT_GROWTH, FIRST_LIMIT);

        status result = reading_search(&again, within, &wider, err);

        if (result != STATUS_OK)
            return result;
        *listed = again.facets[0];
    }
    add_gains(listed, gains, which, whole->facet_limit, within->desk);
    return STATUS_OK;
}

status pin_counts_add(engine_result *counts, reading *within, const count_change *change,
                      error *err)
{
    field_list facets = change->whole->facets;
    engine_result without;
    engine_result with;
    status result;

    if ((result = count_all(&without, within, change->without, err)) != STATUS_OK ||
        (result = count_all(&with, within, change->with, err)) != STATUS_OK)
        return result;
    counts->total += with.total - without.total;
    for (size_t i = 0; result == STATUS_OK && i < facets.count; i++) {
        keep_gains(&with.facets[i], &without.facets[i]);
        result = add_to_facet(&counts->facets[i], &with.facets[i], facets.items[i], within,
                              change->whole, err);
    }
    return result;
}
