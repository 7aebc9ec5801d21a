#include "index/distinct_tally.h"

/* The numbers of a group's keys, of which some may come more than once. */
typedef struct key_list {
    VECTOR(uint32_t) numbers;
} key_list;

static uint32_t number_of(distinct_tally *tally, slice key)
{
    uint32_t number = string_table_add(&tally->keys, key);

    if (number == tally->latest_groups.count)
        VECTOR_PUSH(&tally->latest_groups, 0);
    return number;
}

/* False if the same group was the last to have the key. */
static bool mark(distinct_tally *tally, size_t group, uint32_t number)
{
    bool is_new = tally->latest_groups.items[number] != group + 1;

    tally->latest_groups.items[number] = (uint32_t)group + 1;
    return is_new;
}

static void add_key(distinct_tally *tally, size_t group, uint32_t number)
{
    if (mark(tally, group, number))
        VECTOR_PUSH(&tally->lists.items[group].numbers, number);
}

static void add_products(distinct_tally *tally, const group_rows *rows, const segment *offers)
{
    for (size_t i = 0; i < rows->count; i++) {
        const product_key *key = &offers->run_keys[offers->run_of[rows->offers[i]]];

        add_key(tally, rows->groups[i], number_of(tally, (slice){(const char *)key, sizeof *key}));
    }
}

static void add_values(distinct_tally *tally, const value_rows *rows, arena *pool)
{
    uint32_t *known =
        ARENA_ZEROED(pool, uint32_t, rows->source.value_count + 1); /* each plus one */

    for (size_t i = 0; i < rows->rows.count; i++) {
        uint32_t value = rows->values[i];

        if (value == 0)
            continue;
        if (known[value] == 0)
            known[value] =
                number_of(tally, value_rows_key(rows, value, tally->wanted->is_numeric)) + 1;
        add_key(tally, rows->rows.groups[i], known[value] - 1);
    }
}

status distinct_tally_add(distinct_tally *tally, const group_rows *rows, size_t group_count,
                          const search *self, arena *pool, error *err)
{
    value_rows valued;

    while (tally->lists.count < group_count)
        VECTOR_PUSH(&tally->lists, (key_list){0});
    if (tally->wanted->is_product) {
        add_products(tally, rows, self->segment);
        return STATUS_OK;
    }

    status result = value_rows_make(&valued, rows, self, tally->wanted->which, pool, err);

    if (result == STATUS_OK)
        add_values(tally, &valued, pool);
    return result;
}

uint64_t distinct_tally_finish(distinct_tally *tally, size_t group)
{
    const key_list *list = &tally->lists.items[group];
    uint64_t count = 0;

    for (size_t i = 0; !tally->is_finishing && i < tally->latest_groups.count; i++)
        tally->latest_groups.items[i] = 0;
    tally->is_finishing = true;
    for (size_t i = 0; i < list->numbers.count; i++)
        count += mark(tally, group, list->numbers.items[i]);
    return count;
}

void distinct_tally_free(distinct_tally *tally)
{
    for (size_t i = 0; i < tally->lists.count; i++)
        free(tally->lists.items[i].numbers.items);
    free(tally->lists.items);
    free(tally->latest_groups.items);
    string_table_free(&tally->keys);
}
