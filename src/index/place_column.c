#include "index/place_column.h"

#include "base/shared_block.h"

/* Whole words of offers, so that each word's places fill whole cache lines. */
static size_t room_for_part(const field_order *order, const generation *index, size_t part)
{
    const ordered_column *of_part = &order->parts[part];

    return of_part->values.dense != NULL && of_part->place_block == NULL
               ? index->parts[part].segment->words * WORD_BITS
               : 0;
}

static bool is_even_within_runs(const ordered_column *of_part, const segment *offers)
{
    const uint16_t *dense = of_part->values.dense;
    bool differs = false;

    for (size_t i = 1; i < offers->count; i++)
        differs |= !bitset_has(offers->run_ends, i - 1) &
                   (of_part->places[dense[i]] != of_part->places[dense[i - 1]]);
    return !differs;
}

static void fill_places(ordered_column *of_part, void *room, size_t width, size_t offer_count)
{
    const uint16_t *dense = of_part->values.dense;
    uint8_t *narrow = width == sizeof(uint8_t) ? room : NULL;
    uint16_t *wide = narrow == NULL ? room : NULL;

    for (size_t i = 0; narrow != NULL && i < offer_count; i++)
        narrow[i] = (uint8_t)of_part->places[dense[i]];
    for (size_t i = 0; wide != NULL && i < offer_count; i++)
        wide[i] = (uint16_t)of_part->places[dense[i]];
    of_part->narrow = narrow;
    of_part->wide = wide;
}

void place_columns_make(field_order *order, const generation *index)
{
    size_t width = order->count <= KERNEL_MAX_PLACES ? sizeof(uint8_t) : sizeof(uint16_t);
    size_t total = 0;

    for (size_t part = 0; part < index->count; part++)
        total += room_for_part(order, index, part);
    if (order->count > UINT16_MAX || total == 0)
        return;

    char *block = shared_new(total * width);

    for (size_t part = 0, taken = 0; part < index->count; part++) {
        ordered_column *of_part = &order->parts[part];
        const segment *offers = index->parts[part].segment;
        size_t room = room_for_part(order, index, part);

        if (room == 0)
            continue;
        fill_places(of_part, block + taken * width, width, offers->count);
        of_part->place_block = shared_retain(block);
        of_part->is_even = is_even_within_runs(of_part, offers);
        taken += room;
    }
    shared_release(block);
}

/* Neighbours often have one place, and would each wait for the count of the one before. */
static void count_wide(uint32_t *counts, const uint16_t *places, size_t count)
{
    enum { STRETCHES = 4 };
    size_t length = count / STRETCHES;

    for (size_t i = 0; i < length; i++) {
        for (size_t stretch = 0; stretch < STRETCHES; stretch++)
            counts[places[stretch * length + i]]++;
    }
    for (size_t i = STRETCHES * length; i < count; i++)
        counts[places[i]]++;
}

static void count_wide_runs(uint32_t *counts, const uint16_t *places, size_t count,
                            const uint64_t *ends)
{
    uint64_t seen[KERNEL_MAX_WORDS] = {0};

    for (size_t i = 0, start = 0; i < count; i++) {
        counts[places[i]] += !bitset_has(seen, places[i]);
        bitset_add(seen, places[i]);
        for (; bitset_has(ends, i) && start <= i; start++)
            seen[places[start] / WORD_BITS] = 0;
    }
}

/* Looking up and counting are apart, since a short loop has many more reads under way at once. */
bool place_column_count(uint32_t *counts, const field_order *order, search *self,
                        match_list *matches)
{
    const ordered_column *of_part = &order->parts[self->part_number];
    const uint64_t *ends = NULL;

    if (of_part->place_block == NULL)
        return false;
    match_list_prepare_picks(matches, self);
    if (self->query->by_product && of_part->is_even)
        matches = match_list_leaders(matches, self);
    else if (self->query->by_product)
        ends = match_list_last_of_runs(matches, self);

    size_t count = matches->set.count;

    match_list_prepare_picks(matches, self);
    if (of_part->narrow != NULL) {
        uint8_t *places = (uint8_t *)matches->spare;

        self->run->pick_bytes(places, &matches->set, of_part->narrow);
        memset(places + count, 0, KERNEL_SLACK);
        self->run->count_places(counts, order->count, places, count, ends);
        return true;
    }

    const uint16_t *places = matches->spare;

    self->run->pick_shorts(matches->spare, &matches->set, of_part->wide);
    if (ends != NULL)
        count_wide_runs(counts, places, count, ends);
    else
        count_wide(counts, places, count);
    return true;
}
