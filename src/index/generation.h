/* The index of one release: which segments, which of their offers are still live, and which
 * products are split over several runs. A generation never changes. */
#ifndef AISLE_INDEX_GENERATION_H
#define AISLE_INDEX_GENERATION_H

#include "index/segment.h"
#include "store/files.h"

#define GENERATION_ENDING ".generation"

typedef struct generation_part {
    file_name name;
    segment *segment;
    const uint64_t *live;   /* NULL if all its offers are */
    const uint32_t *splits; /* for each run, its split product's number from 1, or 0; or NULL */
    size_t live_count;
} generation_part;

typedef struct generation_totals {
    uint64_t offers;
    uint64_t products;
    uint64_t runs; /* those with a live offer */
    uint64_t description_length;
} generation_totals;

/* Starts as {0}. */
typedef struct generation {
    container file;
    generation_totals totals;
    generation_part *parts;
    size_t count;
} generation;

/* Segments that `earlier`, unless NULL, has mapped are shared with it. The caller closes *out
 * whatever comes of it. */
status generation_open(generation *out, const char *folder, file_name name,
                       const generation *earlier, error *err);
void generation_close(generation *self);

batch_list generation_batches(const generation *self, arena *pool);

/* Of each part, `name`, `segment` and `live` are read. */
status generation_write(const char *path, const generation_part *parts, size_t count, error *err);

static inline bool part_is_live(const generation_part *part, size_t offer_number)
{
    return part->live == NULL || bitset_has(part->live, offer_number);
}

static inline void part_copy_live(uint64_t *out, const generation_part *part)
{
    if (part->live != NULL)
        bitset_copy(out, part->live, part->segment->words);
    else
        bitset_fill(out, part->segment->count);
}

#endif
