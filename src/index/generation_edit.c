#include "index/generation_edit.h"

#include "base/shared_block.h"
#include "index/store_patches.h"

enum { MOST_MOVED_OFFERS = 32 };

void generation_copy(generation *out, const generation *original)
{
    *out = (generation){original->totals, NEW_ARRAY(generation_part, original->count),
                        original->count};
    for (size_t i = 0; i < out->count; i++) {
        out->parts[i] = original->parts[i];
        segment_retain(out->parts[i].segment);
        shared_retain(out->parts[i].live);
        shared_retain(out->parts[i].lost);
        shared_retain(out->parts[i].splits);
        shared_retain(out->parts[i].split_offers);
        store_patches_retain(out->parts[i].store_patches);
    }
}

void generation_add(generation *self, file_name name, segment *offers)
{
    self->parts = memory_resize(self->parts, self->count + 1, sizeof(generation_part));
    self->parts[self->count++] = (generation_part){name, offers, .live_count = offers->count};
    self->totals.offers += offers->count;
    for (size_t i = 0; i < offers->count; i++)
        self->totals.description_length += offers->lengths[i].description;
}

static void *zeroed_or_for_writing(const void *block, size_t size)
{
    return block != NULL ? shared_for_writing(block, size) : shared_zeroed(size);
}

static void note_loss(generation_part *part, size_t offer_number)
{
    size_t count = part->segment->count - part->live_count;

    if (count >= PART_MOST_LOST) {
        shared_release(part->lost);
        part->lost = NULL;
        return;
    }

    uint16_t *runs = zeroed_or_for_writing(part->lost, PART_MOST_LOST * sizeof *runs);

    runs[count] = part->segment->run_of[offer_number];
    part->lost = runs;
}

void generation_delete(generation *self, located_offer which)
{
    generation_part *part = &self->parts[which.part];
    size_t size = part->segment->words * sizeof(uint64_t);
    uint64_t *live = part->live != NULL ? shared_for_writing(part->live, size) : shared_new(size);

    if (part->live == NULL)
        bitset_fill(live, part->segment->count);
    ASSERT(bitset_has(live, which.number));
    bitset_remove(live, which.number);
    note_loss(part, which.number);
    part->live = live;
    part->live_count--;
    self->totals.offers--;
    self->totals.description_length -= part->segment->lengths[which.number].description;
}

void generation_take_product(located_offers *taken, generation *self, product_key key)
{
    size_t first = taken->count;
    run_list runs = {0};

    generation_find_runs(&runs, self, key);
    for (size_t at = 0; at < runs.count; at++) {
        const generation_part *part = &self->parts[runs.items[at].part];
        const uint16_t *starts = part->segment->run_starts + runs.items[at].run;

        for (uint32_t i = starts[0]; i < starts[1] && taken->count - first <= MOST_MOVED_OFFERS;
             i++) {
            if (part_is_live(part, i))
                VECTOR_PUSH(taken, (located_offer){runs.items[at].part, i});
        }
    }
    free(runs.items);
    if (taken->count - first > MOST_MOVED_OFFERS) {
        taken->count = first;
        return;
    }
    for (size_t i = first; i < taken->count; i++)
        generation_delete(self, taken->items[i]);
}

static uint32_t split_of(const generation *self, located_run found)
{
    const uint32_t *splits = self->parts[found.part].splits;

    return splits != NULL ? splits[found.run] : 0;
}

static void set_split(generation *self, located_run found, uint32_t number)
{
    generation_part *part = &self->parts[found.part];
    uint32_t *splits =
        zeroed_or_for_writing(part->splits, part->segment->run_count * sizeof *splits);
    uint64_t *bits = zeroed_or_for_writing(part->split_offers, part->segment->words * sizeof *bits);

    splits[found.run] = number;
    run_add_offers(bits, part->segment, found.run);
    part->splits = splits;
    part->split_offers = bits;
}

static bool is_live(const generation *self, located_run found)
{
    const generation_part *part = &self->parts[found.part];
    const uint16_t *starts = part->segment->run_starts + found.run;

    return part->live == NULL ||
           bitset_next(part->live, bitset_words(starts[1]), starts[0]) < starts[1];
}

void generation_join_runs(generation *self, product_key key)
{
    run_list runs = {0};
    uint32_t number = 0;
    size_t count = 0;

    generation_find_runs(&runs, self, key);
    for (size_t i = 0; i < runs.count; i++) {
        number = MAXIMUM(number, split_of(self, runs.items[i]));
        if (is_live(self, runs.items[i]))
            runs.items[count++] = runs.items[i];
    }
    if (count > 1 && number == 0)
        number = (uint32_t)++self->totals.split_count;
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (split_of(self, runs.items[i]) != number)
            set_split(self, runs.items[i], number);
    }
    free(runs.items);
}

void generation_drop_empty_parts(generation *self)
{
    size_t kept = 0;

    for (size_t i = 0; i < self->count; i++) {
        if (self->parts[i].live_count > 0)
            self->parts[kept++] = self->parts[i];
        else
            generation_part_close(&self->parts[i]);
    }
    self->count = kept;
}
