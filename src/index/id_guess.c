#include "index/id_guess.h"

#include "base/prefetch.h"

/* The value plus one of the first id with that hash, or zero. */
static uint32_t guess_value(const segment *offers, uint64_t hash)
{
    const id_slot *slots = offers->id_slots;
    size_t count = id_slot_count(offers->builtins[FIELD_ID].value_count);
    size_t at = id_home_slot(hash, count);

    while (slots[at].value_plus_one != 0 && slots[at].hash != (uint16_t)hash)
        at = at + 1 < count ? at + 1 : 0;
    return slots[at].value_plus_one;
}

static void prefetch_offer(const segment *offers, size_t number)
{
    prefetch(&offers->builtins[FIELD_SOURCE].dense[number]);
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        const int64_t *page = offers->patched[which][number / PRICE_BLOCK_OFFERS];

        if (page != NULL)
            prefetch(&page[number % PRICE_BLOCK_OFFERS]);
    }
}

void generation_guess_parts(uint32_t *parts, const generation *self, const uint64_t *hashes,
                            size_t count)
{
    uint32_t values[IDS_PER_GUESS] = {0};
    const uint16_t *holders_of[IDS_PER_GUESS] = {0};

    ASSERT(count <= IDS_PER_GUESS);
    memset(parts, 0, count * sizeof *parts);
    for (uint32_t part = 0; part < self->count; part++) {
        for (size_t i = 0; part + 1 < self->count && i < count; i++) {
            if (values[i] == 0)
                segment_prefetch_id(self->parts[part + 1].segment, hashes[i]);
        }
        for (size_t i = 0; i < count; i++) {
            if (values[i] == 0 &&
                (values[i] = guess_value(self->parts[part].segment, hashes[i])) != 0)
                parts[i] = part;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (values[i] == 0)
            continue;

        const column *ids = &self->parts[parts[i]].segment->builtins[FIELD_ID];

        prefetch(column_entry(ids, values[i] - 1).data);
        holders_of[i] = column_holders(ids, values[i] - 1).list;
        prefetch(holders_of[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (holders_of[i] != NULL)
            prefetch_offer(self->parts[parts[i]].segment, holders_of[i][0]);
    }
}
