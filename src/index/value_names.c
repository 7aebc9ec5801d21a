#include "index/value_names.h"

#include "base/integer_sort.h"
#include "index/category_levels.h"
#include "index/kernels.h"

static slice spelling_of(const void *order, uint32_t number)
{
    return value_entry_spelling(((const field_order *)order)->entries[number + 1]);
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

static uint64_t *rank_by_size(const field_order *order, const generation *index, bool by_product)
{
    uint32_t *sizes = NEW_ARRAY(uint32_t, order->count + 1);
    uint64_t *ranks = NEW_ARRAY(uint64_t, order->count);
    uint64_t *spare = NEW_ARRAY(uint64_t, order->count);

    for (size_t i = 0; i < index->count; i++) {
        const segment *offers = index->parts[i].segment;
        const ordered_column *of_part = &order->parts[i];

        for (uint32_t value = 0; value < of_part->values.value_count; value++) {
            holders found =
                postings_get(&offers->value_postings, of_part->values.first_value + value);

            sizes[of_part->places[value + 1]] +=
                by_product ? count_runs(found, offers) : found.count;
        }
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
                              rank_by_size(order, index, false), rank_by_size(order, index, true),
                              find_parents(order)};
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
    free(self->by_offers);
    free(self->by_products);
    free(self->parents);
    free(self);
}
