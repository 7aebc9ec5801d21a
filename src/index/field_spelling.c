/* Which of a value's spellings is shown. */
#include "index/field_order.h"

typedef struct spelling_use {
    slice spelling;
    uint64_t where; /* a part, then its value plus one */
    size_t offers;
} spelling_use;

static int compare_spellings(const void *left, const void *right)
{
    return slice_compare(((const spelling_use *)left)->spelling,
                         ((const spelling_use *)right)->spelling);
}

static uint64_t find_commonest(const field_order *order, uint32_t place)
{
    VECTOR(spelling_use) uses = {0};
    spelling_use best = {0};

    for (uint64_t number = 0; number < order->part_count; number++) {
        const generation_part *part = &order->index->parts[number];
        const ordered_column *of_part = &order->parts[number];
        const column *values = &of_part->values;

        for (uint32_t value = ordered_column_find(of_part, place);
             value < values->value_count && of_part->places[value + 1] == place; value++)
            VECTOR_PUSH(&uses,
                        (spelling_use){value_entry_spelling(column_entry(values, value)),
                                       number << 32 | (value + 1),
                                       holders_count_among(column_holders(values, value),
                                                           part->live, part->segment->words)});
    }
    memory_sort(uses.items, uses.count, sizeof(spelling_use), compare_spellings);
    for (size_t at = 0; at < uses.count;) {
        spelling_use sum = uses.items[at];

        for (at++; at < uses.count && slice_equals(uses.items[at].spelling, sum.spelling); at++)
            sum.offers += uses.items[at].offers;
        best = sum.offers > best.offers ? sum : best;
    }
    free(uses.items);
    return best.where;
}

slice field_order_spelling(const field_order *order, uint32_t place)
{
    uint64_t where = 0;

    if (order->numbering->is_contested[place] && (where = order->spellings[place]) == 0)
        order->spellings[place] = where = find_commonest(order, place);
    return value_entry_spelling(
        where == 0 ? order->entries[place]
                   : column_entry(&order->parts[where >> 32].values, (uint32_t)where - 1));
}
