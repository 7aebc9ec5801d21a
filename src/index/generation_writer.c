#include "index/generation_format.h"

/* The first live run seen of a product. */
typedef struct sighting {
    uint32_t part_plus_one; /* zero marks a free slot */
    uint32_t run;
} sighting;

typedef struct census {
    const generation_part *parts;
    generation_totals totals;
    stored_part *stored;
    uint32_t **splits; /* for each part, made when first needed */
    uint32_t split_count;
    sighting *slots;
    size_t slot_count;
} census;

static uint32_t *split_of(census *self, size_t part, size_t run)
{
    if (self->splits[part] == NULL)
        self->splits[part] = NEW_ARRAY(uint32_t, self->parts[part].segment->run_count);
    return &self->splits[part][run];
}

static void count_run(census *self, size_t part, uint32_t run)
{
    product_key key = self->parts[part].segment->run_keys[run];

    self->totals.runs++;
    for (size_t at = key.high % self->slot_count;; at = at + 1 < self->slot_count ? at + 1 : 0) {
        sighting *seen = &self->slots[at];

        if (seen->part_plus_one == 0) {
            *seen = (sighting){(uint32_t)part + 1, run};
            self->totals.products++;
            return;
        }
        if (product_key_equals(self->parts[seen->part_plus_one - 1].segment->run_keys[seen->run],
                               key)) {
            uint32_t *first = split_of(self, seen->part_plus_one - 1, seen->run);

            if (*first == 0)
                *first = ++self->split_count;
            *split_of(self, part, run) = *first;
            return;
        }
    }
}

static void count_part(census *self, size_t number)
{
    const generation_part *part = &self->parts[number];
    const segment *offers = part->segment;
    uint32_t counted_run = UINT32_MAX;

    self->stored[number].name = part->name;
    for (size_t i = 0; i < offers->count; i++) {
        if (!part_is_live(part, i))
            continue;
        self->stored[number].live_count++;
        self->totals.offers++;
        self->totals.description_length += offers->lengths[i].description;
        if (offers->run_of[i] != counted_run) {
            counted_run = offers->run_of[i];
            count_run(self, number, counted_run);
        }
    }
}

static void write_sections(container_writer *file, census *self, size_t count)
{
    const generation_part *parts = self->parts;

    container_begin_section(file, GENERATION_LIVE);
    for (size_t i = 0; i < count; i++) {
        if (self->stored[i].live_count != parts[i].segment->count)
            container_write(file, parts[i].live, parts[i].segment->words * sizeof(uint64_t));
    }
    container_begin_section(file, GENERATION_SPLITS);
    for (size_t i = 0; i < count; i++) {
        self->stored[i].has_splits = self->splits[i] != NULL;
        if (self->splits[i] != NULL)
            container_write(file, self->splits[i], parts[i].segment->run_count * sizeof(uint32_t));
    }
    container_write_section(file, GENERATION_PARTS, self->stored, count * sizeof(stored_part));
    container_write_section(file, GENERATION_TOTALS, &self->totals, sizeof self->totals);
}

status generation_write(const char *path, const generation_part *parts, size_t count, error *err)
{
    census self = {parts, .stored = NEW_ARRAY(stored_part, count),
                   .splits = NEW_ARRAY(uint32_t *, count), .slot_count = 1};
    container_writer *file;

    for (size_t i = 0; i < count; i++)
        self.slot_count += 2 * parts[i].segment->run_count;
    self.slots = NEW_ARRAY(sighting, self.slot_count);
    for (size_t i = 0; i < count; i++)
        count_part(&self, i);

    status result = container_writer_open(&file, path, GENERATION_KIND, err);

    if (result == STATUS_OK) {
        write_sections(file, &self, count);
        result = container_writer_finish(file, err);
    }
    container_writer_free(file);
    for (size_t i = 0; i < count; i++)
        free(self.splits[i]);
    free(self.splits);
    free(self.stored);
    free(self.slots);
    return result;
}
