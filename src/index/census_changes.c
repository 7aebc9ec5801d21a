/* The part of census.h that finds what has to be counted again. */
#include "index/census.h"

/* Gives each segment of `after` its notes, and the twins on both sides. */
static void pair_up(census_side *before, census_side *after)
{
    for (size_t i = 0; i < after->index.count; i++) {
        const segment *offers = after->index.parts[i].segment;
        census_part *part = &after->parts[i];

        for (size_t other = 0; other < before->index.count; other++) {
            if (before->index.parts[other].segment->columns.serial != offers->columns.serial)
                continue;
            part->twin = &before->parts[other];
            part->twin->twin = part;
            part->notes = part->twin->notes;
        }
        if (part->notes != NULL)
            continue;
        part->notes = NEW(segment_notes);
        part->notes->categories.spellings =
            NEW_ARRAY(uint32_t, offers->builtins[FIELD_CATEGORIES].value_count);
        part->notes->brands.spellings =
            NEW_ARRAY(uint32_t, offers->builtins[FIELD_BRAND].value_count);
    }
}

static void touch_offer(census_part *part, const segment *offers, size_t number)
{
    bitset_add(part->touched_runs, offers->run_of[number]);
    bitset_add(&part->touched_blocks, number / PRICE_BLOCK_OFFERS);
}

static void touch_barred(census_part *part, const segment *offers)
{
    const census_part *twin = part->twin;

    for (size_t own = 0, other = 0; own < part->barred.count || other < twin->barred.count;) {
        uint64_t left = own < part->barred.count ? part->barred.items[own] : UINT64_MAX;
        uint64_t right = other < twin->barred.count ? twin->barred.items[other] : UINT64_MAX;

        if (left != right)
            touch_offer(part, offers, MINIMUM(left, right) >> 32);
        own += left <= right;
        other += right <= left;
    }
}

/* Touches each offer that the other side has otherwise. */
static void touch_differences(census_side *side, arena *pool)
{
    for (size_t i = 0; i < side->index.count; i++) {
        const segment *offers = side->index.parts[i].segment;
        census_part *part = &side->parts[i];

        part->touched_runs = ARENA_ZEROED(pool, uint64_t, bitset_words(offers->run_count));
        for (size_t word = 0; word < offers->words; word++) {
            uint64_t left =
                part->offers[word] ^ (part->twin != NULL ? part->twin->offers[word] : 0);

            for (; left != 0; left &= left - 1)
                touch_offer(part, offers, word * WORD_BITS + (size_t)__builtin_ctzll(left));
        }
        if (part->twin != NULL)
            touch_barred(part, offers);
    }
}

static void touch_product(census_side *side, product_key key, run_list *runs)
{
    runs->count = 0;
    generation_find_runs(runs, &side->index, key);
    for (size_t i = 0; i < runs->count; i++)
        bitset_add(side->parts[runs->items[i].part].touched_runs, runs->items[i].run);
}

/* A product is taken off and added whole, so one touched run touches all its others. */
static void touch_split_products(census_side *side, census_side *other, arena *pool)
{
    uint64_t *done = ARENA_ZEROED(pool, uint64_t, bitset_words(side->index.totals.split_count + 1));
    run_list runs = {0};

    for (size_t i = 0; i < side->index.count; i++) {
        const generation_part *part = &side->index.parts[i];
        size_t words = part->splits != NULL ? bitset_words(part->segment->run_count) : 0;

        FOR_EACH_BIT (run, side->parts[i].touched_runs, words) {
            if (part->splits[run] == 0 || bitset_has(done, part->splits[run]))
                continue;
            bitset_add(done, part->splits[run]);
            touch_product(side, part->segment->run_keys[run], &runs);
            touch_product(other, part->segment->run_keys[run], &runs);
        }
    }
    free(runs.items);
}

void census_compare(census_side *before, census_side *after, arena *pool)
{
    pair_up(before, after);
    touch_differences(before, pool);
    touch_differences(after, pool);
    if (before->index.count == 0)
        return;
    touch_split_products(before, after, pool);
    touch_split_products(after, before, pool);
}
