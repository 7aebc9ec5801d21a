#include "query/filter.h"

filter filter_all_of(const filter *operands, size_t count, arena *pool)
{
    filter all = FILTER_EVERYTHING;
    size_t room = 0;

    for (size_t i = 0; i < count; i++)
        room += operands[i].kind == FILTER_AND ? operands[i].count : 1;
    all.operands = ARENA_ARRAY(pool, filter, room);
    for (size_t i = 0; i < count; i++) {
        if (operands[i].kind != FILTER_AND) {
            all.operands[all.count++] = operands[i];
            continue;
        }
        for (size_t inner = 0; inner < operands[i].count; inner++)
            all.operands[all.count++] = operands[i].operands[inner];
    }
    return all;
}

filter filter_not(filter operand, arena *pool)
{
    filter node = {FILTER_NOT, 1, .operands = ARENA_NEW(pool, filter)};

    node.operands[0] = operand;
    return node;
}

filter filter_and_fixed(filter all, filter term, arena *pool)
{
    filter *either = ARENA_ARRAY(pool, filter, 2);

    /* With the second, which takes nothing, it is no term of one field alone. */
    either[0] = term;
    either[1] = FILTER_NOTHING;
    return filter_all_of((filter[]){all, {FILTER_OR, 2, .operands = either}}, 2, pool);
}

bool filter_mentions_only(const filter *node, field which)
{
    if (!filter_has_operands(node))
        return filter_has_field(node) && field_equals(node->which, which);
    for (size_t i = 0; i < node->count; i++) {
        if (!filter_mentions_only(&node->operands[i], which))
            return false;
    }
    return node->count > 0;
}

bool filter_takes_amount(const filter *node, amount value)
{
    size_t first = 0;
    size_t end = node->count;

    while (first < end) {
        size_t middle = first + (end - first) / 2;

        if (node->amounts[middle].most < value)
            first = middle + 1;
        else
            end = middle;
    }
    return first < node->count && node->amounts[first].least <= value;
}
