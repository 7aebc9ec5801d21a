#include "index/rebuild_choice.h"

#include "index/offer_queue.h"

enum {
    DELETED_ONE_IN = 4,
    UNTIDY_ONE_IN = 20,
    MOST_TIDIED = 2,
    MOST_REPACKED = 8,
    MOST_REORDERED = 32,
    FEW_DELETED = 64,
    SPLIT_ONE_IN = 8,
    FEW_SPLITS = 1024,
    SMALL_SEGMENT = SEGMENT_MAX_OFFERS / 2,
    SMALL_SEGMENT_BYTES = 32 * MIB,
    MOST_SMALL_SEGMENTS = 8,
};

static int compare_sizes(const void *left, const void *right)
{
    return COMPARE((*(const generation_part *const *)left)->live_count,
                   (*(const generation_part *const *)right)->live_count);
}

static bool has_deleted(const generation_part *part, size_t one_in)
{
    size_t deleted = part->segment->count - part->live_count;

    return deleted > FEW_DELETED && deleted > part->segment->count / one_in;
}

bool *rebuild_choose(const generation *index)
{
    uint64_t splits = index->totals.runs - index->totals.products;
    bool reunites = splits > FEW_SPLITS && splits > index->totals.products / SPLIT_ONE_IN;
    bool *is_rebuilt = NEW_ARRAY(bool, index->count);
    VECTOR(const generation_part *) small = {0};

    for (size_t i = 0; i < index->count; i++) {
        const generation_part *part = &index->parts[i];

        is_rebuilt[i] = part->live_count == 0 || (reunites && part->splits != NULL) ||
                        has_deleted(part, DELETED_ONE_IN);
        if (!is_rebuilt[i] && part->live_count < SMALL_SEGMENT &&
            part->segment->file.length < SMALL_SEGMENT_BYTES)
            VECTOR_PUSH(&small, part);
    }

    /* Merging only the smaller half keeps each offer from being rebuilt over and over. */
    memory_sort(small.items, small.count, sizeof(generation_part *), compare_sizes);
    for (size_t i = 0;
         small.count >= MOST_SMALL_SEGMENTS && i + MOST_SMALL_SEGMENTS / 2 < small.count; i++)
        is_rebuilt[small.items[i] - index->parts] = true;
    free(small.items);
    return is_rebuilt;
}

/* How many of the smallest would make fewer. Beyond a little work, the fewest that would. */
static size_t count_repacked(const generation_part *const *rising, size_t count)
{
    size_t offers = 0;
    size_t chosen = 0;

    for (size_t i = 0; i < count; i++) {
        offers += rising[i]->live_count;

        /* One that is large may be full for its offers' size, and not for their number. */
        if (offers > MOST_TIDIED * SEGMENT_USUAL_OFFERS &&
            (chosen > 0 || i >= MOST_REPACKED ||
             rising[i]->segment->file.length >= SMALL_SEGMENT_BYTES))
            break;
        chosen = offers <= i * SEGMENT_USUAL_OFFERS ? i + 1 : chosen;
    }
    return chosen;
}

size_t rebuild_count_displaced(const generation_part *part)
{
    size_t count = part->segment->count;

    return MINIMUM(part->segment->summary.displaced_offers, count) * part->live_count /
           MAXIMUM(count, 1);
}

/* Each batch of changes is sorted by itself, so a category comes to lie in ever more segments. Only
 * a build of them all mends that, and only if all can be sorted at once. */
static bool is_worth_reordering(const generation *index)
{
    uint64_t offers = index->totals.offers;
    uint64_t displaced = 0;

    if (offers <= (uint64_t)MOST_TIDIED * SEGMENT_USUAL_OFFERS || index->count > MOST_REORDERED ||
        index->totals.products > WINDOW_PRODUCTS)
        return false;
    for (size_t i = 0; i < index->count; i++)
        displaced += rebuild_count_displaced(&index->parts[i]);
    return displaced > offers / UNTIDY_ONE_IN;
}

static bool *choose_all_stored(const generation *index)
{
    bool *is_rebuilt = NEW_ARRAY(bool, index->count);

    for (size_t i = 0; i < index->count; i++)
        is_rebuilt[i] = !part_is_delta(&index->parts[i]);
    return is_rebuilt;
}

bool *rebuild_choose_for_tidying(const generation *index)
{
    VECTOR(const generation_part *) stored = {0};
    bool *is_rebuilt = NULL;

    if (is_worth_reordering(index))
        return choose_all_stored(index);
    for (size_t i = 0; i < index->count; i++) {
        if (!part_is_delta(&index->parts[i]))
            VECTOR_PUSH(&stored, &index->parts[i]);
    }
    memory_sort(stored.items, stored.count, sizeof(generation_part *), compare_sizes);

    size_t chosen = count_repacked(stored.items, stored.count);

    for (size_t i = 0, has_merge = chosen > 0;
         !has_merge && i < stored.count && chosen < MOST_TIDIED; i++) {
        if (has_deleted(stored.items[i], UNTIDY_ONE_IN))
            stored.items[chosen++] = stored.items[i];
    }
    if (chosen > 0)
        is_rebuilt = NEW_ARRAY(bool, index->count);
    for (size_t i = 0; i < chosen; i++)
        is_rebuilt[stored.items[i] - index->parts] = true;
    free(stored.items);
    return is_rebuilt;
}
