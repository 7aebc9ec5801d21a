/* The index of a catalog at one moment: which segments, with which patches, which of their offers
 * are still live, and which products are split over several runs. A generation is changed only as
 * a copy that nobody else has yet seen. */
#ifndef AISLE_INDEX_GENERATION_H
#define AISLE_INDEX_GENERATION_H

#include "index/segment.h"
#include "store/files.h"

#define GENERATION_ENDING ".generation"

enum { PART_MOST_LOST = 2048 };

/* Its arrays are shared blocks. */
typedef struct generation_part {
    file_name name; /* empty for a delta, which is a segment of live changes in memory */
    segment *segment;
    const uint64_t *live;   /* NULL if all its offers are */
    const uint16_t *lost;   /* the run of each of the others, in any order, unless they are many */
    const uint32_t *splits; /* for each run, its split product's number from 1, or 0; or NULL */
    const uint64_t *split_offers; /* a bit for each offer of such a run; set along with `splits` */
    size_t live_count;
    struct store_patches *store_patches; /* or NULL; never stored */
} generation_part;

typedef struct generation_totals {
    uint64_t offers;
    uint64_t description_length;
    uint64_t split_count;
    uint64_t products; /* this and the next are as they were when it was written */
    uint64_t runs;     /* those with a live offer */
} generation_totals;

/* Starts as {0}. */
typedef struct generation {
    generation_totals totals;
    generation_part *parts;
    size_t count;
} generation;

/* Segments that `earlier`, unless NULL, has mapped are shared with it. The caller closes *out
 * whatever comes of it. */
status generation_open(generation *out, const char *folder, file_name name,
                       const generation *earlier, error *err);
void generation_close(generation *self);

void generation_part_close(generation_part *part);

/* It has no deltas. Split products are found anew. */
status generation_write(const char *path, const generation *self, error *err);

/* Counts them anew, which reads every run. */
generation_totals generation_count(const generation *self);

batch_list generation_batches(const generation *self, arena *pool);

typedef struct located_offer {
    uint32_t part;
    uint32_t number;
} located_offer;

/* Where a live offer is. The search starts at the part that *out names. */
bool generation_locate(located_offer *out, const generation *self, slice source, slice id);

typedef struct located_run {
    uint32_t part;
    uint32_t run;
} located_run;

typedef VECTOR(located_run) run_list;

/* Adds the product's runs, whether or not they have a live offer. */
void generation_find_runs(run_list *out, const generation *self, product_key key);

static inline void run_add_offers(uint64_t *bits, const segment *offers, size_t run)
{
    size_t start = offers->run_starts[run];
    size_t last = offers->run_starts[run + 1] - 1U;
    uint64_t from_start = UINT64_MAX << start % WORD_BITS;

    for (size_t word = start / WORD_BITS; word < last / WORD_BITS; word++, from_start = UINT64_MAX)
        bits[word] |= from_start;
    bits[last / WORD_BITS] |= from_start & UINT64_MAX >> ~last % WORD_BITS;
}

static inline bool part_is_delta(const generation_part *part)
{
    return part->name.text[0] == '\0';
}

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
