#include "index/rebuild_choice.h"

enum {
    DELETED_ONE_IN = 4,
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

bool *rebuild_choose(const generation *index)
{
    uint64_t splits = index->totals.runs - index->totals.products;
    bool reunites = splits > FEW_SPLITS && splits > index->totals.products / SPLIT_ONE_IN;
    bool *is_rebuilt = NEW_ARRAY(bool, index->count);
    VECTOR(const generation_part *) small = {0};

    for (size_t i = 0; i < index->count; i++) {
        const generation_part *part = &index->parts[i];
        size_t deleted = part->segment->count - part->live_count;

        is_rebuilt[i] = part->live_count == 0 || (reunites && part->splits != NULL) ||
                        (deleted > FEW_DELETED && deleted > part->segment->count / DELETED_ONE_IN);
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
