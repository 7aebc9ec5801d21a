#include "index/value_names.h"

#include "base/integer_sort.h"
#include "index/category_levels.h"

static slice spelling_of(const void *order, uint32_t number)
{
    return value_entry_spelling(((const field_order *)order)->entries[number + 1]);
}

static uint64_t *rank_by_size(const field_order *order, const generation *index)
{
    uint32_t *sizes = NEW_ARRAY(uint32_t, order->count + 1);
    uint64_t *ranks = NEW_ARRAY(uint64_t, order->count);
    uint64_t *spare = NEW_ARRAY(uint64_t, order->count);

    for (size_t i = 0; i < index->count; i++) {
        const generation_part *part = &index->parts[i];
        const ordered_column *of_part = &order->parts[i];

        for (uint32_t value = 0; value < of_part->values.value_count; value++)
            sizes[of_part->places[value + 1]] += (uint32_t)holders_count_among(
                postings_get(&part->segment->value_postings, of_part->values.first_value + value),
                part->live, part->segment->words);
    }
    for (uint32_t place = 1; place <= order->count; place++)
        ranks[place - 1] = value_rank(sizes[place], place);
    integer_sort(ranks, spare, order->count);
    free(spare);
    free(sizes);
    return ranks;
}

/* A category's subtree follows it directly in the order. */
static uint32_t *find_parents(const field_order *order)
{
    uint32_t *parents = NEW_ARRAY(uint32_t, order->count + 1);
    uint32_t latest[CATEGORY_LEVELS + 1] = {0};

    for (uint32_t place = 1; order->depths != NULL && place <= order->count; place++) {
        size_t depth = MINIMUM(order->depths[place], CATEGORY_LEVELS - 1);

        parents[place] = latest[depth];
        latest[depth + 1] = place;
    }
    return parents;
}

const value_names *value_names_get(field_orders *orders, const generation *index,
                                   const field_order *order, analyzer *reader)
{
    if (order->count == 0 || order->names != NULL)
        return order->names;
    pthread_mutex_lock(&orders->making);
    if (order->names == NULL) {
        value_names *made = NEW(value_names);

        *made = (value_names){name_index_new(reader, order->count, spelling_of, order),
                              rank_by_size(order, index), find_parents(order)};
        ((field_order *)order)->names = made;
    }
    pthread_mutex_unlock(&orders->making);
    return order->names;
}

void value_names_free(value_names *self)
{
    if (self == NULL)
        return;
    name_index_free(self->index);
    free(self->by_size);
    free(self->parents);
    free(self);
}
