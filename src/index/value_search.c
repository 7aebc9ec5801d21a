/* Among many offers, the values are counted one by one from the largest down, until none that is
 * left could be listed. Among few, or where that takes too long, every offer is looked at. */
#include "index/value_search.h"

#include "base/integer_sort.h"
#include "index/value_names.h"

/* Work, in holders of a value that could be tested in the time. */
enum { WORK_PER_LOOK_UP = 60, WORK_PER_MATCH = 3 };

typedef struct tally {
    uint32_t count;
    uint32_t latest; /* the offer or run that was last counted, so that none counts twice */
} tally;

static inline void tally_once(tally *counted, uint32_t unit)
{
    counted->count += counted->latest != unit;
    counted->latest = unit;
}

struct value_search {
    const search *within;
    const field_order *order;
    const value_names *names;
    const uint64_t *chosen;   /* by place less one */
    const uint64_t **matches; /* by part; NULL if it has none */
    size_t match_count;
    size_t work;
    uint64_t *bits; /* these three are for any step to use */
    uint16_t *offers;
    uint16_t *before;
    VECTOR(uint64_t) splits; /* a split product's number, then a place */
    VECTOR(uint64_t) best;   /* value_ranks, rising */
};

value_search *value_search_new(search *self, const field_order *order)
{
    const name_query *query = self->query->facet_values;
    value_search *sought = ARENA_NEW(self->pool, value_search);

    sought->within = self;
    sought->order = order;
    sought->names = value_names_get(self->orders, self->index, order, query->reader);
    if (sought->names != NULL)
        sought->chosen = name_index_match(sought->names->index, query, self->pool);
    sought->matches = ARENA_ZEROED(self->pool, const uint64_t *, self->index->count);
    sought->bits = search_take_bits(self);
    sought->offers = ARENA_ARRAY(self->pool, uint16_t, self->largest_part);
    sought->before = ARENA_ARRAY(self->pool, uint16_t, SEGMENT_MAX_WORDS);
    return sought;
}

void value_search_add(value_search *sought, const search *self, const uint64_t *matches)
{
    size_t words = self->segment->words;
    uint64_t *kept = ARENA_ARRAY(self->pool, uint64_t, words);

    bitset_copy(kept, matches, words);
    sought->matches[self->part_number] = kept;
    sought->match_count += self->run->count_common(kept, kept, words);
}

static bool is_chosen(const value_search *self, uint32_t place)
{
    return place != 0 && bitset_has(self->chosen, place - 1);
}

static inline void count_offer(value_search *self, tally *counted, uint32_t place, uint32_t part,
                               uint16_t offer_number)
{
    const generation_part *home = &self->within->index->parts[part];
    bool by_product = self->within->query->by_product;
    uint32_t unit = by_product ? home->segment->run_of[offer_number] : offer_number;
    uint64_t split = by_product && home->splits != NULL ? home->splits[unit] : 0;

    if (split == 0)
        tally_once(counted, (part << 16) + 1 + unit);
    else
        VECTOR_PUSH(&self->splits, split << 32 | place);
}

/* Leaves each once, and returns how many. */
static size_t sort_splits(value_search *self)
{
    size_t count = self->splits.count;
    size_t kept = 0;

    VECTOR_RESERVE(&self->splits, count);

    uint64_t *items = self->splits.items;

    integer_sort(items, items + count, count);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || items[i] != items[kept - 1])
            items[kept++] = items[i];
    }
    self->splits.count = 0;
    return kept;
}

static void count_in_part(value_search *self, tally *counted, uint32_t place, uint32_t part)
{
    const ordered_column *of_part = &self->order->parts[part];
    const generation_part *home = &self->within->index->parts[part];
    const kernels *run = self->within->run;
    size_t words = home->segment->words;
    uint32_t first = ordered_column_find(of_part, place);
    uint32_t end = first;

    self->work += WORK_PER_LOOK_UP;
    while (end < of_part->values.value_count && of_part->places[end + 1] == place)
        end++;
    if (first == end)
        return;

    holders found = column_holders(&of_part->values, first);

    if (found.list == NULL || found.count > words / 2 || end > first + 1) {
        self->work += words + (found.list != NULL ? found.count : 0);
        bitset_clear(self->bits, words);
        column_add_holders(self->bits, &of_part->values, first, end);
        run->intersect(self->bits, self->matches[part], words);
        if (!self->within->query->by_product) {
            counted->count += run->count_common(self->bits, self->bits, words);
            return;
        }
        counted->count += run->count_runs(self->bits, home->segment->run_ends, words);
        if (home->splits == NULL || !run->intersect(self->bits, home->split_offers, words))
            return;
        counted->count -= run->count_runs(self->bits, home->segment->run_ends, words);
        found.count = run->list(self->offers, self->before, self->bits, words);
        found.list = self->offers;
    }
    self->work += found.count;
    for (size_t i = 0; i < found.count; i++) {
        if (bitset_has(self->matches[part], found.list[i]))
            count_offer(self, counted, place, part, found.list[i]);
    }
}

static uint32_t count_value(value_search *self, uint32_t place)
{
    tally counted = {0};

    for (uint32_t part = 0; part < self->within->index->count; part++) {
        if (self->matches[part] != NULL)
            count_in_part(self, &counted, place, part);
    }
    return counted.count + (uint32_t)sort_splits(self);
}

static void keep_if_among_best(value_search *self, uint64_t rank)
{
    size_t at = self->best.count;

    VECTOR_PUSH(&self->best, rank);
    for (; at > 0 && self->best.items[at - 1] > rank; at--)
        self->best.items[at] = self->best.items[at - 1];
    self->best.items[at] = rank;
    self->best.count = MINIMUM(self->best.count, self->within->query->facet_limit);
}

/* False if it gave up. */
static bool count_largest_first(value_search *self)
{
    size_t limit = self->within->query->facet_limit;
    const uint64_t *bounds =
        self->within->query->by_product ? self->names->by_products : self->names->by_offers;

    for (size_t i = 0; i < self->order->count; i++) {
        uint64_t bound = bounds[i];
        uint32_t place = (uint32_t)bound;

        if (self->best.count == limit && bound > self->best.items[limit - 1])
            break;
        if (!is_chosen(self, place))
            continue;
        if (self->work > self->match_count * WORK_PER_MATCH)
            return false;

        uint32_t count = count_value(self, place);

        if (count > 0)
            keep_if_among_best(self, value_rank(count, place));
    }
    return true;
}

/* All below a chosen category are chosen, since their paths have its words. */
static inline void count_with_parents(value_search *self, tally *tallies, uint32_t place,
                                      uint32_t part, uint16_t offer_number)
{
    for (; is_chosen(self, place); place = self->names->parents[place])
        count_offer(self, &tallies[place], place, part, offer_number);
}

static void count_offers_of(value_search *self, tally *tallies, uint32_t part)
{
    const ordered_column *of_part = &self->order->parts[part];
    const column *values = &of_part->values;
    size_t count = self->within->run->list(self->offers, self->before, self->matches[part],
                                           self->within->index->parts[part].segment->words);

    for (size_t i = 0; values->dense != NULL && i < count; i++)
        count_with_parents(self, tallies, of_part->places[values->dense[self->offers[i]]], part,
                           self->offers[i]);
    for (size_t i = 0, at = 0; i < count && at < values->sparse_count; i++) {
        uint16_t offer_number = self->offers[i];

        for (at = column_seek(values, at, offer_number);
             at < values->sparse_count && values->sparse_offers[at] == offer_number; at++)
            count_with_parents(self, tallies, of_part->places[values->sparse_values[at] + 1], part,
                               offer_number);
    }
}

static void count_every_offer(value_search *self)
{
    tally *tallies = ARENA_ZEROED(self->within->pool, tally, self->order->count + 1);

    for (uint32_t part = 0; part < self->within->index->count; part++) {
        if (self->matches[part] != NULL)
            count_offers_of(self, tallies, part);
    }
    for (size_t i = 0, count = sort_splits(self); i < count; i++)
        tallies[(uint32_t)self->splits.items[i]].count++;
    self->best.count = 0;
    for (uint32_t place = 1; place <= self->order->count; place++) {
        if (tallies[place].count > 0)
            VECTOR_PUSH(&self->best, value_rank(tallies[place].count, place));
    }
    VECTOR_RESERVE(&self->best, self->best.count);
    integer_sort(self->best.items, self->best.items + self->best.count, self->best.count);
}

facet_result value_search_finish(value_search *sought)
{
    size_t limit = sought->within->query->facet_limit;
    facet_result result = {0};

    if (sought->names != NULL && limit > 0 && !count_largest_first(sought))
        count_every_offer(sought);
    result.count = MINIMUM(sought->best.count, limit);
    result.values = ARENA_ARRAY(sought->within->pool, facet_value, result.count);
    for (size_t i = 0; i < result.count; i++) {
        uint64_t rank = sought->best.items[i];

        result.values[i] = (facet_value){field_order_spelling(sought->order, (uint32_t)rank),
                                         ~(uint32_t)(rank >> 32)};
    }
    free(sought->splits.items);
    free(sought->best.items);
    return result;
}
