/* The part of census.h that counts products, in each category and for each brand there. */
#include "base/integer_sort.h"
#include "index/census.h"

enum { FEW_PENDING = 256, RUN_BITS = 16 };

typedef VECTOR(uint64_t) number_list;

typedef struct counter {
    census *owner;
    const census_side *side;
    bool subtracts;
    number_list pairs;            /* of the product being counted: a category, then a brand */
    VECTOR(uint32_t) brand_slots; /* by brand: zero, or its place plus one in a category's list */
} counter;

static void sort_numbers(number_list *list)
{
    size_t count = list->count;

    VECTOR_RESERVE(list, count);
    integer_sort(list->items, list->items + count, count);
}

static void apply_pending(counter *self, category_state *state)
{
    size_t kept = 0;

    VECTOR_RESERVE(&self->brand_slots, 0);
    while (self->brand_slots.count < self->owner->brand_names.values.count)
        VECTOR_PUSH(&self->brand_slots, 0);

    uint32_t *slots = self->brand_slots.items;

    for (uint32_t i = 0; i < state->brands.count; i++)
        slots[state->brands.items[i].brand] = i + 1;
    for (size_t i = 0; i < state->pending.count; i++) {
        uint32_t brand = state->pending.items[i] / 2;

        if (slots[brand] == 0) {
            VECTOR_PUSH(&state->brands, (brand_count){brand, 0});
            slots[brand] = (uint32_t)state->brands.count;
        }
        state->brands.items[slots[brand] - 1].products += 1 - state->pending.items[i] % 2 * 2;
    }
    for (size_t i = 0; i < state->brands.count; i++) {
        slots[state->brands.items[i].brand] = 0;
        if (state->brands.items[i].products > 0)
            state->brands.items[kept++] = state->brands.items[i];
    }
    state->brands.count = kept;
    state->pending.count = 0;
}

static inline bool ranks_before(const census *owner, brand_count left, brand_count right)
{
    const value_name *names = owner->brand_names.values.items;

    if (left.products != right.products)
        return left.products > right.products;
    return slice_compare(names[left.brand].key, names[right.brand].key) < 0;
}

/* Sorts the commonest to the front, where most of them already are. */
static void rank_brands(const census *owner, brand_count *brands, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        brand_count next = brands[i];
        size_t at = MINIMUM(i, CENSUS_MOST_BRANDS);

        if (!ranks_before(owner, next, brands[at - 1]))
            continue;
        brands[i] = brands[--at];
        for (; at > 0 && ranks_before(owner, next, brands[at - 1]); at--)
            brands[at] = brands[at - 1];
        brands[at] = next;
    }
}

static void settle_brands(counter *self)
{
    census *owner = self->owner;

    for (size_t i = 1; i < owner->states.count; i++) {
        category_state *state = &owner->states.items[i];

        if (state->pending.items == NULL)
            continue;
        apply_pending(self, state);
        rank_brands(owner, state->brands.items, state->brands.count);
        free(state->pending.items);
        memset(&state->pending, 0, sizeof state->pending);
        owner->categories.items[i].brands = state->brands.items;
        owner->categories.items[i].brand_count = MINIMUM(state->brands.count, CENSUS_MOST_BRANDS);
    }
}

static inline void count_pair(counter *self, uint32_t category, uint32_t brand, bool is_first_there)
{
    counted_category *counted = &self->owner->categories.items[category];
    category_state *state = &self->owner->states.items[category];

    if (is_first_there)
        counted->products += self->subtracts ? UINT32_MAX : 1;
    counted->revision = self->owner->revision;
    if (brand == 0)
        return;
    VECTOR_PUSH(&state->pending, 2 * brand + self->subtracts);
    if (state->pending.count > 2 * state->brands.count + FEW_PENDING)
        apply_pending(self, state);
}

static void count_several_pairs(counter *self)
{
    const uint32_t *parents = self->owner->category_names.parents.items;
    number_list *pairs = &self->pairs;

    for (size_t i = 0, given = pairs->count; i < given; i++) {
        uint64_t pair = pairs->items[i];

        for (uint64_t above = parents[pair >> 32]; above != CATEGORY_NONE; above = parents[above])
            VECTOR_PUSH(pairs, above << 32 | (uint32_t)pair);
    }
    sort_numbers(pairs);
    for (size_t i = 0; i < pairs->count; i++) {
        uint64_t pair = pairs->items[i];
        uint64_t previous = i > 0 ? pairs->items[i - 1] : 0;

        if (pair != previous)
            count_pair(self, (uint32_t)(pair >> 32), (uint32_t)pair, pair >> 32 != previous >> 32);
    }
}

static void count_product(counter *self)
{
    const uint32_t *parents = self->owner->category_names.parents.items;

    if (self->pairs.count == 1) {
        uint64_t pair = self->pairs.items[0];

        for (uint32_t node = (uint32_t)(pair >> 32); node != CATEGORY_NONE; node = parents[node])
            count_pair(self, node, (uint32_t)pair, true);
    } else if (self->pairs.count > 1) {
        count_several_pairs(self);
    }
    self->pairs.count = 0;
}

static void gather_offer(counter *self, located_offer which)
{
    census *owner = self->owner;
    number_list *pairs = &self->pairs;
    int change = self->subtracts ? -1 : 1;
    uint32_t spelling = census_find_brand(owner, self->side, which);
    census_spelling *brand = &owner->brand_names.spellings.items[spelling];

    brand->offers += change;
    census_find_categories(owner, self->side, which);
    for (size_t i = 0; i < owner->found.count; i++) {
        uint64_t category = census_place_offer(owner, &self->side->parts[which.part], which.number,
                                               owner->found.items[i]);
        uint64_t pair = category << 32 | brand->value;

        owner->category_names.spellings.items[owner->found.items[i]].offers += change;
        if (category != CATEGORY_NONE &&
            (pairs->count == 0 || pairs->items[pairs->count - 1] != pair))
            VECTOR_PUSH(pairs, pair);
    }
}

static void gather_run(counter *self, uint32_t part, size_t run)
{
    const uint16_t *starts = self->side->index.parts[part].segment->run_starts + run;

    for (uint32_t number = starts[0]; number < starts[1]; number++) {
        if (bitset_has(self->side->parts[part].offers, number))
            gather_offer(self, (located_offer){part, number});
    }
}

/* Each is a split product's number, a part and a run. */
static void count_split_runs(counter *self, number_list *runs)
{
    sort_numbers(runs);
    for (size_t i = 0; i < runs->count; i++) {
        uint64_t run = runs->items[i];

        gather_run(self, (uint32_t)run >> RUN_BITS, (uint16_t)run);
        if (i + 1 == runs->count || runs->items[i + 1] >> 32 != run >> 32)
            count_product(self);
    }
}

static void count_side(counter *self, const census_side *side, bool subtracts)
{
    number_list split_runs = {0};

    self->side = side;
    self->subtracts = subtracts;
    for (uint32_t i = 0; i < side->index.count; i++) {
        const generation_part *part = &side->index.parts[i];
        size_t words = bitset_words(part->segment->run_count);

        FOR_EACH_BIT (run, side->parts[i].touched_runs, words) {
            if (part->splits != NULL && part->splits[run] != 0) {
                VECTOR_PUSH(&split_runs, (uint64_t)part->splits[run] << 32 | i << RUN_BITS | run);
                continue;
            }
            gather_run(self, i, run);
            count_product(self);
        }
    }
    count_split_runs(self, &split_runs);
    free(split_runs.items);
}

void census_move_products(census *self, const census_side *before, const census_side *after)
{
    counter counting = {.owner = self};

    count_side(&counting, before, true);
    count_side(&counting, after, false);
    settle_brands(&counting);
    free(counting.pairs.items);
    free(counting.brand_slots.items);
}
