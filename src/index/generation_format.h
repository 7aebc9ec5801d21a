/* What the generation's writer and reader agree on. */
#ifndef AISLE_INDEX_GENERATION_FORMAT_H
#define AISLE_INDEX_GENERATION_FORMAT_H

#include "index/generation.h"

enum generation_section {
    GENERATION_TOTALS,
    GENERATION_PARTS,     /* stored_part for each segment */
    GENERATION_LIVE,      /* the bitset of each part that has deleted offers */
    GENERATION_SPLITS,    /* u32 for each run of each part that has split products */
    GENERATION_PAGES,     /* the patched ones, by part, field and number */
    GENERATION_REVISIONS, /* popularity_revision for each offer of each part that has any */
    GENERATION_SECTION_COUNT,
};

#define GENERATION_KIND (&(container_kind){"AISLEGEN", 5, GENERATION_SECTION_COUNT, NULL})

typedef struct stored_part {
    file_name name;
    uint32_t live_count;
    uint16_t has_splits;
    uint16_t has_revisions;
    uint64_t pages[QUICK_COUNT]; /* a bit for each that is patched */
} stored_part;

#endif
