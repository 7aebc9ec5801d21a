#include "index/generation_format.h"
#include "index/popularity_patch.h"
#include "index/segment_patch.h"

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
                *first = (uint32_t)++self->totals.split_count;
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

static census take_census(const generation *index)
{
    census self = {index->parts, .stored = NEW_ARRAY(stored_part, index->count),
                   .splits = NEW_ARRAY(uint32_t *, index->count), .slot_count = 1};

    for (size_t i = 0; i < index->count; i++)
        self.slot_count += 2 * index->parts[i].segment->run_count;
    self.slots = NEW_ARRAY(sighting, self.slot_count);
    for (size_t i = 0; i < index->count; i++)
        count_part(&self, i);
    return self;
}

static void free_census(census *self, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(self->splits[i]);
    free(self->splits);
    free(self->stored);
    free(self->slots);
}

generation_totals generation_count(const generation *self)
{
    census taken = take_census(self);

    free_census(&taken, self->count);
    return taken.totals;
}

/* A page whose patches have all been taken off again is left out. */
static void write_pages(container_writer *file, stored_part *stored, const segment *offers)
{
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        for (size_t page = 0; page < PRICE_BLOCK_COUNT; page++) {
            if (offers->patched[which][page] == NULL)
                continue;

            int64_t unpatched[PRICE_BLOCK_OFFERS] = {0};

            segment_read_page(unpatched, offers->origin, which, page);
            if (memcmp(unpatched, offers->patched[which][page], QUICK_PAGE_BYTES) == 0)
                continue;
            bitset_add(&stored->pages[which], page);
            container_write(file, offers->patched[which][page], QUICK_PAGE_BYTES);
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
    container_begin_section(file, GENERATION_PAGES);
    for (size_t i = 0; i < count; i++)
        write_pages(file, &self->stored[i], parts[i].segment);
    container_begin_section(file, GENERATION_REVISIONS);
    for (size_t i = 0; i < count; i++) {
        const popularity_revision *revisions = segment_revisions(parts[i].segment);

        self->stored[i].has_revisions = revisions != NULL;
        if (revisions != NULL)
            container_write(file, revisions, parts[i].segment->count * sizeof *revisions);
    }
    container_write_section(file, GENERATION_PARTS, self->stored, count * sizeof(stored_part));
    container_write_section(file, GENERATION_TOTALS, &self->totals, sizeof self->totals);
}

status generation_write(const char *path, const generation *self, error *err)
{
    census taken = take_census(self);
    container_writer *file;
    status result = container_writer_open(&file, path, GENERATION_KIND, err);

    if (result == STATUS_OK) {
        write_sections(file, &taken, self->count);
        result = container_writer_finish(file, err);
    }
    container_writer_free(file);
    free_census(&taken, self->count);
    return result;
}
