#include "index/facet_count.h"

#include "base/integer_sort.h"
#include "index/category_levels.h"
#include "index/place_column.h"
#include "index/value_search.h"

struct facet_count {
    field which;
    amount_range range;
    const field_order *order;
    value_search *sought; /* if set, it does all the counting */
    uint32_t *counts;     /* by place */
    uint32_t *latest;     /* by place, the offer or run that was last counted one by one, or NULL */
    uint32_t *levels[CATEGORY_LEVELS]; /* from a value's place to the one to count; NULL: itself */
    size_t level_count;

    /* Every run is counted, as if it were a product. Those of split products are also listed, so
     * that all but one of each can be taken off again at the end. */
    uint32_t *latest_split;  /* by place, so that each is listed once */
    VECTOR(uint64_t) splits; /* a product's number, then a place */
};

facet_count *facet_count_new(search *self, field which, const filter *own)
{
    facet_count *facet = ARENA_NEW(self->pool, facet_count);

    facet->which = which;
    facet->range = PRICE_RANGE_EMPTY;
    if (field_type_of(which.id) == FIELD_TYPE_PRICE)
        return facet;
    facet->order = field_order_get(self->orders, self->index, which, self->pool);
    if (self->query->facet_values != NULL) {
        facet->sought = value_search_new(self, facet->order);
        return facet;
    }
    facet->counts = ARENA_ZEROED(self->pool, uint32_t, facet->order->count + 1);
    facet->level_count = which.id == FIELD_CATEGORIES
                             ? category_levels(facet->levels, facet->order, own, self->pool)
                             : 1;
    return facet;
}

static void add_prices(facet_count *facet, const search *self, const match_list *matches)
{
    amount_range range = facet->range;

    for (size_t i = 0; i < matches->set.count; i++) {
        size_t offer_number = matches->offers[i];

        price_range_add(&range, facet->which.id == FIELD_PRICE
                                    ? price_table_price(self->prices, offer_number)
                                    : offer_prices_get(price_table_get(self->prices, offer_number),
                                                       facet->which.id));
    }
    facet->range = range;
}

/* The first number of the segment's units. Zero is none. */
static uint32_t first_unit(const search *self)
{
    return (self->part_number << 16) + 1;
}

static inline void add_place(facet_count *facet, const search *self, uint32_t unit, uint32_t place,
                             bool are_split)
{
    uint32_t *latest = are_split ? facet->latest_split : facet->latest;

    for (size_t level = 0; level < facet->level_count; level++) {
        uint32_t counted = facet->levels[level] != NULL ? facet->levels[level][place] : place;
        bool is_new = latest[counted] != first_unit(self) + unit;

        latest[counted] = first_unit(self) + unit;
        if (!are_split)
            facet->counts[counted] += is_new;
        else if (is_new && counted != 0)
            VECTOR_PUSH(&facet->splits, (uint64_t)self->part->splits[unit] << 32 | counted);
    }
}

static void add_one_by_one(facet_count *facet, const search *self, match_list *matches,
                           bool are_split)
{
    const ordered_column *of_part = &facet->order->parts[self->part_number];
    const column *values = &of_part->values;
    const uint16_t *units =
        self->query->by_product ? match_list_runs(matches, self) : matches->offers;
    uint32_t **latest = are_split ? &facet->latest_split : &facet->latest;

    match_list_complete(matches, self);
    if (*latest == NULL)
        *latest = ARENA_ZEROED(self->pool, uint32_t, facet->order->count + 1);
    for (size_t i = 0; values->dense != NULL && i < matches->set.count; i++)
        add_place(facet, self, units[i], ordered_column_place(of_part, matches->offers[i]),
                  are_split);
    for (size_t i = 0, at = 0; i < matches->set.count && at < values->sparse_count; i++) {
        uint16_t offer_number = matches->offers[i];

        if (values->sparse_offers[at] < offer_number)
            at = column_seek(values, at, offer_number);
        for (; at < values->sparse_count && values->sparse_offers[at] == offer_number; at++)
            add_place(facet, self, units[i], of_part->places[values->sparse_values[at] + 1],
                      are_split);
    }
}

bool facet_count_add_set(facet_count *facet, const search *self, const uint64_t *matches)
{
    if (facet->sought != NULL)
        value_search_add(facet->sought, self, matches);
    return facet->sought != NULL;
}

void facet_count_add(facet_count *facet, search *self, match_list *matches, match_list *split)
{
    if (facet->order == NULL) {
        match_list_complete(matches, self);
        add_prices(facet, self, matches);
        return;
    }
    if (!place_column_count(facet->counts, facet->order, self, matches))
        add_one_by_one(facet, self, matches, false);
    if (split != NULL && split->set.count > 0)
        add_one_by_one(facet, self, split, true);
}

static void count_splits(facet_count *facet)
{
    size_t count = facet->splits.count;

    if (count == 0)
        return;
    VECTOR_RESERVE(&facet->splits, count);

    uint64_t *items = facet->splits.items;

    integer_sort(items, items + count, count);
    for (size_t i = 1; i < count; i++)
        facet->counts[(uint32_t)items[i]] -= items[i] == items[i - 1];
    free(items);
}

facet_result facet_count_finish(facet_count *facet, const search *self)
{
    facet_result result = {.range = facet->range};
    size_t limit = self->query->facet_limit;

    if (facet->sought != NULL)
        return value_search_finish(facet->sought);
    count_splits(facet);
    if (facet->order == NULL || limit == 0)
        return result;

    /* The best so far are sorted whenever twice as many have gathered, which raises the bar. */
    size_t room = 2 * limit;
    uint64_t *best = ARENA_ARRAY(self->pool, uint64_t, 2 * room);
    uint32_t bar = 0;

    for (uint32_t place = 1; place <= facet->order->count; place++) {
        if (facet->counts[place] <= bar)
            continue;
        best[result.count++] = (uint64_t)~facet->counts[place] << 32 | place;
        if (result.count == room) {
            integer_sort(best, best + room, room);
            result.count = limit;
            bar = ~(uint32_t)(best[limit - 1] >> 32);
        }
    }
    integer_sort(best, best + room, result.count);
    result.count = MINIMUM(result.count, limit);
    result.values = ARENA_ARRAY(self->pool, facet_value, result.count);
    for (size_t i = 0; i < result.count; i++) {
        uint32_t place = (uint32_t)best[i];

        result.values[i] =
            (facet_value){field_order_spelling(facet->order, place), facet->counts[place]};
    }
    return result;
}
