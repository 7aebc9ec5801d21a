#include "index/value_names.h"

#include "base/integer_sort.h"
#include "base/shared_block.h"
#include "index/category_levels.h"
#include "index/kernels.h"

static slice spelling_of(const void *numbering, uint32_t number)
{
    return value_entry_spelling(((const value_numbering *)numbering)->entries[number + 1]);
}

static size_t count_runs(holders found, const segment *offers)
{
    size_t count = 0;

    if (found.bits != NULL)
        return kernels_best()->count_runs(found.bits, offers->run_ends, offers->words);
    for (size_t i = 0; i < found.count; i++)
        count += i == 0 || offers->run_of[found.list[i]] != offers->run_of[found.list[i - 1]];
    return count;
}

static const uint32_t *measure_values(const column *values, const segment *offers)
{
    uint32_t *sizes = shared_new(2 * sizeof *sizes * values->value_count);

    for (size_t value = 0; value < values->value_count; value++) {
        holders found = column_holders(values, (uint32_t)value);

        sizes[2 * value] = (uint32_t)found.count;
        sizes[2 * value + 1] = (uint32_t)count_runs(found, offers);
    }
    return sizes;
}

static uint64_t *rank_by_size(field_order *order, const generation *index, bool by_product)
{
    uint32_t *sizes = NEW_ARRAY(uint32_t, order->count + 1);
    uint64_t *ranks = NEW_ARRAY(uint64_t, order->count);
    uint64_t *spare = NEW_ARRAY(uint64_t, order->count);

    for (size_t i = 0; i < index->count; i++) {
        ordered_column *of_part = &order->parts[i];

        if (of_part->sizes == NULL)
            of_part->sizes = measure_values(&of_part->values, index->parts[i].segment);
        for (size_t value = 0; value < of_part->values.value_count; value++)
            sizes[of_part->places[value + 1]] += of_part->sizes[2 * value + by_product];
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

static value_names *make_names(field_order *order, const generation *index, analyzer *reader)
{
    value_numbering *numbering = order->numbering;
    value_names *made = NEW(value_names);

    if (numbering->names == NULL) {
        numbering->names = name_index_new(reader, numbering->count, spelling_of, numbering);
        numbering->parents = find_parents(order);
    }
    *made = (value_names){numbering->names, rank_by_size(order, index, false),
                          rank_by_size(order, index, true), numbering->parents};
    return made;
}

const value_names *value_names_get(field_orders *orders, const generation *index,
                                   const field_order *order, analyzer *reader)
{
    if (order->count == 0 || order->names != NULL)
        return order->names;
    orders = field_orders_of(orders, order->which);
    pthread_mutex_lock(&orders->history->making);
    if (order->names == NULL)
        ((field_order *)order)->names = make_names((field_order *)order, index, reader);
    pthread_mutex_unlock(&orders->history->making);
    return order->names;
}

void value_names_free(value_names *self)
{
    if (self == NULL)
        return;
    free(self->by_offers);
    free(self->by_products);
    free(self);
}
