/* The part of census.h that finds price ranges. No price can be taken off a range, so each block of
 * offers has a summary of its own, and the ranges are put together from those. */
#include "index/census.h"

typedef struct summariser {
    census *owner;
    const census_side *side;
    VECTOR(priced_category) made;
} summariser;

static void add_price(summariser *self, uint32_t category, amount price)
{
    size_t *slot = &self->owner->states.items[category].summary_slot;

    if (*slot >= self->made.count || self->made.items[*slot].category != category) {
        *slot = self->made.count;
        VECTOR_PUSH(&self->made, (priced_category){category, PRICE_RANGE_EMPTY});
    }
    price_range_add(&self->made.items[*slot].prices, price);
}

static void summarise(summariser *self, uint32_t part_number, size_t block, const amount *prices)
{
    census *owner = self->owner;
    const census_part *part = &self->side->parts[part_number];
    size_t first = block * PRICE_BLOCK_OFFERS;
    size_t end =
        MINIMUM(first + PRICE_BLOCK_OFFERS, self->side->index.parts[part_number].segment->count);

    self->made.count = 0;
    for (size_t number = first; number < end; number++) {
        if (!bitset_has(part->offers, number))
            continue;
        census_find_categories(owner, self->side, (located_offer){part_number, (uint32_t)number});
        for (size_t i = 0; i < owner->found.count; i++)
            add_price(self, census_place_offer(owner, part, number, owner->found.items[i]),
                      prices[number - first]);
    }
}

static bool is_same_range(amount_range left, amount_range right)
{
    return left.least == right.least && left.most == right.most;
}

/* False if it is as before. */
static bool keep_summary(block_summary *kept, const summariser *self)
{
    const priced_category *made = self->made.items;
    bool differs = kept->count != self->made.count;

    if (differs)
        kept->items = memory_resize(kept->items, self->made.count + 1, sizeof *kept->items);
    kept->count = self->made.count;
    for (size_t i = 0; i < kept->count; i++) {
        differs = differs || kept->items[i].category != made[i].category ||
                  !is_same_range(kept->items[i].prices, made[i].prices);
        kept->items[i] = made[i];
    }
    return differs;
}

static bool summarise_part(summariser *self, uint32_t number, const price_table *prices)
{
    const census_part *part = &self->side->parts[number];
    size_t count = self->side->index.parts[number].segment->count;
    bool has_changed = false;

    for (size_t block = 0; block * PRICE_BLOCK_OFFERS < count; block++) {
        block_summary *kept = &part->notes->blocks[block];

        if (kept->serial == prices->serials[block] && !bitset_has(&part->touched_blocks, block))
            continue;
        summarise(self, number, block, prices->price[block]);
        kept->serial = prices->serials[block];
        has_changed |= keep_summary(kept, self);
    }
    return has_changed;
}

static inline void widen(amount_range *range, amount_range other)
{
    price_range_add(range, other.least);
    price_range_add(range, other.most);
}

static void put_together(census *self, const census_side *side, arena *pool)
{
    amount_range *ranges = ARENA_ARRAY(pool, amount_range, self->categories.count);

    for (size_t i = 0; i < self->categories.count; i++)
        ranges[i] = PRICE_RANGE_EMPTY;
    for (size_t part = 0; part < side->index.count; part++) {
        const block_summary *blocks = side->parts[part].notes->blocks;

        for (const block_summary *block = blocks; block < blocks + PRICE_BLOCK_COUNT; block++) {
            for (size_t i = 0; i < block->count; i++)
                widen(&ranges[block->items[i].category], block->items[i].prices);
        }
    }
    for (size_t i = self->categories.count; i-- > 1;) {
        counted_category *counted = &self->categories.items[i];

        widen(&ranges[counted->parent], ranges[i]);
        if (!is_same_range(counted->prices, ranges[i]))
            counted->revision = self->revision;
        counted->prices = ranges[i];
    }
}

void census_update_prices(census *self, const census_side *after, search *searched,
                          bool has_lost_segment)
{
    summariser summing = {.owner = self, .side = after};
    bool has_changed = has_lost_segment;

    for (uint32_t i = 0; i < after->index.count; i++)
        has_changed |= summarise_part(&summing, i, search_prices(searched, i));
    if (has_changed)
        put_together(self, after, searched->pool);
    free(summing.made.items);
}
