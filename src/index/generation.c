#include "base/parallel.h"
#include "base/shared_block.h"
#include "index/generation_format.h"
#include "index/kernels.h"
#include "index/popularity_patch.h"
#include "index/segment_check.h"
#include "index/segment_patch.h"
#include "index/store_patches.h"
#include "model/stored_values.h"

typedef struct opening {
    generation *self;
    const stored_part *stored;
    const container *file;
    const char *folder;
    const generation *earlier;
} opening;

static status open_segment(void *context, size_t number, size_t worker, error *err)
{
    const opening *job = context;
    const generation *earlier = job->earlier;
    generation_part *part = &job->self->parts[number];
    const char *name = job->stored[number].name.text;

    (void)worker;
    if (!file_name_parse(&part->name, (slice){name, strnlen(name, FILE_NAME_SIZE)}))
        return container_damaged(job->file, err, "a segment's name is unreadable");
    for (size_t i = 0; earlier != NULL && i < earlier->count; i++) {
        if (strcmp(earlier->parts[i].name.text, part->name.text) == 0) {
            part->segment = segment_retain(segment_unpatched(earlier->parts[i].segment));
            return STATUS_OK;
        }
    }

    char *path = string_format("%s/%s", job->folder, part->name.text);
    status result = segment_open(&part->segment, path, err);

    free(path);
    return result;
}

/* NULL if *rest is too short. */
static const void *take(slice *rest, size_t bytes)
{
    const void *taken = rest->length >= bytes ? rest->data : NULL;

    *rest = slice_after(*rest, bytes);
    return taken;
}

/* What is left to read of each section. */
typedef struct unread {
    slice of[GENERATION_SECTION_COUNT];
    bool is_misfit;
} unread;

static const void *take_shared(unread *rest, size_t section, size_t bytes)
{
    const void *taken = take(&rest->of[section], bytes);

    rest->is_misfit |= taken == NULL;
    return taken != NULL ? shared_copy(taken, bytes) : NULL;
}

static const uint64_t *find_split_offers(const generation_part *part)
{
    uint64_t *bits = shared_zeroed(part->segment->words * sizeof *bits);

    for (size_t run = 0; run < part->segment->run_count; run++) {
        if (part->splits[run] != 0)
            run_add_offers(bits, part->segment, run);
    }
    return bits;
}

static const uint16_t *find_lost(const generation_part *part)
{
    const segment *offers = part->segment;
    uint16_t *runs = shared_zeroed(PART_MOST_LOST * sizeof *runs);
    uint64_t deleted[SEGMENT_MAX_WORDS];
    size_t count = 0;

    bitset_fill(deleted, offers->count);
    kernels_best()->subtract(deleted, part->live, offers->words);
    FOR_EACH_BIT (offer_number, deleted, count < PART_MOST_LOST ? offers->words : 0)
        runs[count++] = offers->run_of[offer_number];
    return runs;
}

static void read_live(generation_part *part, const stored_part *stored, unread *rest)
{
    const segment *offers = part->segment;

    part->live_count = stored->live_count;
    if (part->live_count != offers->count)
        part->live = take_shared(rest, GENERATION_LIVE, offers->words * sizeof(uint64_t));
    if (part->live == NULL)
        return;
    if (!bitset_fits(part->live, offers->count) ||
        kernels_best()->count_common(part->live, part->live, offers->words) != part->live_count)
        rest->is_misfit = true;
    else if (offers->count - part->live_count <= PART_MOST_LOST)
        part->lost = find_lost(part);
}

static void read_splits(generation_part *part, uint64_t split_count, unread *rest)
{
    part->splits =
        take_shared(rest, GENERATION_SPLITS, part->segment->run_count * sizeof(uint32_t));
    if (part->splits == NULL)
        return;
    for (size_t run = 0; run < part->segment->run_count; run++)
        rest->is_misfit |= part->splits[run] > split_count;
    part->split_offers = find_split_offers(part);
}

static void read_patches(generation_part *part, const stored_part *stored, unread *rest)
{
    if (stored->has_revisions)
        segment_revise(&part->segment,
                       take_shared(rest, GENERATION_REVISIONS,
                                   part->segment->count * sizeof(popularity_revision)));
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        FOR_EACH_BIT (page, &stored->pages[which], 1) {
            const int64_t *values = take(&rest->of[GENERATION_PAGES], QUICK_PAGE_BYTES);

            if (values != NULL && page * PRICE_BLOCK_OFFERS < part->segment->count &&
                quick_column_fits(values, PRICE_BLOCK_OFFERS, which))
                segment_put_page(&part->segment, which, page, values);
            else
                rest->is_misfit = true;
        }
    }
}

/* Searches size their tables by them. */
static bool totals_fit(const generation *self)
{
    const generation_totals *totals = &self->totals;
    uint64_t offers = 0;

    for (size_t i = 0; i < self->count; i++)
        offers += self->parts[i].live_count;
    return totals->offers == offers && totals->runs <= offers && totals->products <= totals->runs &&
           totals->split_count <= totals->products &&
           totals->description_length <= offers * UINT8_MAX;
}

static status open_parts(generation *self, const container *file, const char *folder,
                         const generation *earlier, error *err)
{
    const generation_totals *totals = container_array(file, GENERATION_TOTALS, 1, sizeof *totals);
    unread rest = {0};

    for (size_t section = 0; section < GENERATION_SECTION_COUNT; section++) {
        if (totals == NULL || !container_section_is_intact(file, section))
            return container_damaged(file, err, "it fails its checksum");
        rest.of[section] = container_section(file, section);
    }
    self->totals = *totals;
    self->count = rest.of[GENERATION_PARTS].length / sizeof(stored_part);
    self->parts = NEW_ARRAY(generation_part, self->count);

    /* Checking them takes every core, unless searches are under way on an earlier generation. */
    opening job = {self, (const stored_part *)rest.of[GENERATION_PARTS].data, file, folder,
                   earlier};
    status result =
        parallel_for(self->count, earlier == NULL ? parallel_cores() : 1, open_segment, &job, err);

    if (result != STATUS_OK)
        return result;
    for (size_t i = 0; i < self->count; i++) {
        read_live(&self->parts[i], &job.stored[i], &rest);
        if (job.stored[i].has_splits)
            read_splits(&self->parts[i], totals->split_count, &rest);
        read_patches(&self->parts[i], &job.stored[i], &rest);
    }
    if (rest.is_misfit || !totals_fit(self))
        return container_damaged(file, err, "it does not fit its segments");
    return STATUS_OK;
}

status generation_open(generation *out, const char *folder, file_name name,
                       const generation *earlier, error *err)
{
    char *path = string_format("%s/%s", folder, name.text);
    container file = {0};
    status result = container_open(&file, path, GENERATION_KIND, err);

    *out = (generation){0};
    if (result == STATUS_OK)
        result = open_parts(out, &file, folder, earlier, err);
    if (result != STATUS_OK)
        generation_close(out);
    container_close(&file);
    free(path);
    return result;
}

void generation_part_close(generation_part *part)
{
    segment_release(part->segment);
    shared_release(part->live);
    shared_release(part->lost);
    shared_release(part->splits);
    shared_release(part->split_offers);
    store_patches_release(part->store_patches);
}

void generation_close(generation *self)
{
    for (size_t i = 0; i < self->count; i++)
        generation_part_close(&self->parts[i]);
    free(self->parts);
    *self = (generation){0};
}

bool generation_locate(located_offer *out, const generation *self, slice source, slice id)
{
    uint64_t hash = slice_hash(id);

    for (size_t i = 0; i < self->count; i++) {
        size_t part = (out->part + i) % self->count;
        size_t number;

        for (size_t other = 0; i == 1 && other < self->count; other++)
            segment_prefetch_id(self->parts[other].segment, hash);
        if (segment_find_offer(&number, self->parts[part].segment, source, id, hash) &&
            part_is_live(&self->parts[part], number)) {
            *out = (located_offer){(uint32_t)part, (uint32_t)number};
            return true;
        }
    }
    return false;
}

void generation_find_runs(run_list *out, const generation *self, product_key key)
{
    for (uint32_t part = 0; part < self->count; part++) {
        const segment *offers = self->parts[part].segment;

        for (size_t at = segment_find_product(offers, key);
             at < offers->run_count &&
             product_key_equals(offers->run_keys[offers->runs_by_key[at]], key);
             at++)
            VECTOR_PUSH(out, (located_run){part, offers->runs_by_key[at]});
    }
}

batch_list generation_batches(const generation *self, arena *pool)
{
    offer_batch *batches = ARENA_ARRAY(pool, offer_batch, self->count);

    for (size_t i = 0; i < self->count; i++)
        batches[i] = (offer_batch){&self->parts[i].segment->columns, self->parts[i].live};
    return (batch_list){batches, self->count};
}
