#include "index/place_column.h"

#include "base/shared_block.h"

/* Neighbours often have the same value. Counting them in turns keeps each from waiting on the last.
 */
enum { TURNS = 4, FEW_PLACES = 64 };

static size_t offers_lacking_places(const field_order *order, const generation *index, size_t part)
{
    const ordered_column *of_part = &order->parts[part];

    return of_part->values.dense != NULL && of_part->place_block == NULL
               ? index->parts[part].segment->count
               : 0;
}

void place_columns_make(field_order *order, const generation *index)
{
    size_t width = order->count < FEW_PLACES ? sizeof(uint8_t) : sizeof(uint16_t);
    size_t offer_count = 0;

    for (size_t part = 0; part < index->count; part++)
        offer_count += offers_lacking_places(order, index, part);
    if (order->count > UINT16_MAX || offer_count == 0)
        return;

    void *block = shared_new(offer_count * width);
    uint8_t *narrow = block;
    uint16_t *wide = block;

    for (size_t part = 0; part < index->count; part++) {
        ordered_column *of_part = &order->parts[part];
        const uint16_t *dense = of_part->values.dense;
        size_t count = offers_lacking_places(order, index, part);

        if (count == 0)
            continue;
        of_part->place_block = shared_retain(block);
        if (width == sizeof(uint8_t)) {
            of_part->narrow = narrow;
            for (size_t i = 0; i < count; i++)
                *narrow++ = (uint8_t)of_part->places[dense[i]];
        } else {
            of_part->wide = wide;
            for (size_t i = 0; i < count; i++)
                *wide++ = (uint16_t)of_part->places[dense[i]];
        }
    }
    shared_release(block);
}

/* Turns each place that its run already had into zero. */
static void drop_repeats(uint16_t *places, const uint16_t *runs, size_t count)
{
    uint64_t seen = 0;

    for (size_t i = 0, run = SIZE_MAX; i < count; run = runs[i++]) {
        uint64_t place = places[i];

        seen &= -(uint64_t)(runs[i] == run);
        places[i] = (uint16_t)(place & ((seen >> place & 1) - 1));
        seen |= (uint64_t)1 << place;
    }
}

static void count_few(tally *tallies, size_t place_count, const uint16_t *places, size_t count)
{
    uint32_t counts[TURNS][FEW_PLACES] = {0};
    size_t at = 0;

    for (; at + TURNS <= count; at += TURNS) {
        for (size_t turn = 0; turn < TURNS; turn++)
            counts[turn][places[at + turn]]++;
    }
    for (; at < count; at++)
        counts[0][places[at]]++;
    for (size_t place = 1; place <= place_count; place++) {
        for (size_t turn = 0; turn < TURNS; turn++)
            tallies[place].count += counts[turn][place];
    }
}

/* Looking up and counting are apart, since a short loop has many more reads under way at once. */
void place_column_count(tally *tallies, const field_order *order, const ordered_column *of_part,
                        const match_list *matches, uint32_t first_run)
{
    const uint16_t *offers = matches->offers;
    const uint16_t *runs = matches->runs;
    const uint8_t *narrow = of_part->narrow;
    const uint16_t *wide = of_part->wide;
    uint16_t *restrict places = matches->spare;
    size_t count = matches->set.count;

    if (narrow != NULL) {
        for (size_t i = 0; i < count; i++)
            places[i] = narrow[offers[i]];
        if (first_run > 0)
            drop_repeats(places, runs, count);
        count_few(tallies, order->count, places, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        places[i] = wide[offers[i]];
    if (first_run > 0) {
        for (size_t i = 0; i < count; i++)
            tally_once(&tallies[places[i]], first_run + runs[i]);
    } else {
        for (size_t i = 0; i < count; i++)
            tallies[places[i]].count++;
    }
}
