#include "index/popularity_revisions.h"

#include "base/integer_sort.h"
#include "base/parallel.h"
#include "base/shared_block.h"
#include "index/popularity_patch.h"
#include "model/popularity.h"

enum { OFFERS_PER_TASK = 4096 };

typedef struct revising {
    const generation *index;
    const changed_offers *changed;
    const stored_offers *offers;
    const product_grouping *grouping;
    const uint64_t *order;           /* each one's block, and then its place among the changed */
    popularity_revision **revisions; /* by part; each offer's is written by one task */
} revising;

bool popularity_may_be_revised(const index_update *update, const segment *offers)
{
    return offers->builtins[FIELD_POPULARITY].value_count > 0 ||
           segment_revisions(offers) != NULL ||
           !manifest_sources_equal(&update->base_release->supplements,
                                   &update->offers->release.supplements);
}

static const snapshot_entry *entry_of(const stored_offers *offers, const changed_offer *changed)
{
    return &snapshot_entries(stored_layer(offers, changed->layer))[changed->entry];
}

static void try_offer(const revising *job, const changed_offer *changed, offer item,
                      buffer *scratch)
{
    const segment *offers = job->index->parts[changed->indexed.part].segment;
    size_t number = changed->indexed.number;
    popularity_revision revision = {.hash = entry_of(job->offers, changed)->hash};

    if (revision.hash == offers->hashes[number]) {
        job->revisions[changed->indexed.part][number] = (popularity_revision){0};
        return;
    }
    if (!popularity_pack(&revision.packed, item.popularity) ||
        !product_key_equals(product_key_of(&item, job->grouping, scratch),
                            offers->run_keys[offers->run_of[number]]))
        return;
    item.popularity = segment_indexed_popularity(offers, number);
    if (offer_hash(&item, scratch) == offers->hashes[number])
        job->revisions[changed->indexed.part][number] = revision;
}

static status try_offers(void *context, size_t task, size_t worker, error *err)
{
    const revising *job = context;
    size_t end = MINIMUM((task + 1) * OFFERS_PER_TASK, job->changed->count);
    offer_reader *reader = offer_reader_new();
    status result = STATUS_OK;
    buffer scratch = {0};

    (void)worker;
    for (size_t i = task * OFFERS_PER_TASK; result == STATUS_OK && i < end; i++) {
        const changed_offer *changed = &job->changed->items[(uint32_t)job->order[i]];
        offer item;

        result = stored_layer_read(&item, reader, job->offers, changed->layer, changed->entry, err);
        if (result == STATUS_OK)
            try_offer(job, changed, item, &scratch);
    }
    offer_reader_free(reader);
    buffer_free(&scratch);
    return result;
}

/* So that each block is unpacked once. The caller frees the result. */
static uint64_t *order_by_storage(const changed_offers *changed, const stored_offers *offers)
{
    size_t layer_count = stored_layer_count(offers);
    uint64_t *first_blocks = NEW_ARRAY(uint64_t, layer_count + 1);
    uint64_t *order = NEW_ARRAY(uint64_t, 2 * changed->count);

    for (size_t i = 0; i < layer_count; i++)
        first_blocks[i + 1] = first_blocks[i] + snapshot_count(stored_layer(offers, i));
    for (size_t i = 0; i < changed->count; i++) {
        const changed_offer *each = &changed->items[i];

        order[i] = (first_blocks[each->layer] + entry_of(offers, each)->block) << 32 | i;
    }
    integer_sort(order, order + changed->count, changed->count);
    free(first_blocks);
    return order;
}

static popularity_revision *copy_revisions(const segment *offers)
{
    const popularity_revision *known = segment_revisions(offers);
    size_t bytes = offers->count * sizeof *known;

    return known != NULL ? shared_copy(known, bytes) : shared_zeroed(bytes);
}

/* Takes the hold on `revisions`. */
static void keep_revisions(segment **offers, const popularity_revision *revisions)
{
    bool has_any = false;

    for (size_t i = 0; i < (*offers)->count; i++)
        has_any |= revisions[i].hash != 0;
    if (!has_any)
        shared_release(revisions);
    segment_revise(offers, has_any ? revisions : NULL);
}

status popularity_revise(generation *index, const changed_offers *changed,
                         const stored_offers *offers, const product_grouping *grouping, error *err)
{
    if (changed->count == 0)
        return STATUS_OK;

    uint64_t *order = order_by_storage(changed, offers);
    revising job = {index,    changed, offers,
                    grouping, order,   NEW_ARRAY(popularity_revision *, index->count)};

    for (size_t i = 0; i < changed->count; i++) {
        uint32_t part = changed->items[i].indexed.part;

        if (job.revisions[part] == NULL)
            job.revisions[part] = copy_revisions(index->parts[part].segment);
    }

    status result = parallel_for((changed->count + OFFERS_PER_TASK - 1) / OFFERS_PER_TASK,
                                 parallel_cores(), try_offers, &job, err);

    for (size_t part = 0; part < index->count; part++) {
        if (job.revisions[part] != NULL)
            keep_revisions(&index->parts[part].segment, job.revisions[part]);
    }
    free(job.revisions);
    free(order);
    return result;
}
