/* When old segments are built again. Deleted offers and split products both slow searches, and so
 * does each segment, but in small numbers none of them is worth the work. */
#ifndef AISLE_INDEX_REBUILD_CHOICE_H
#define AISLE_INDEX_REBUILD_CHOICE_H

#include "index/generation.h"

/* One for each part. The caller frees the result. */
bool *rebuild_choose(const generation *index);

/* The same for when nothing is being written: it is stricter, and takes a few segments, or all
 * of an index that is far out of order. NULL if the index is tidy. */
bool *rebuild_choose_for_tidying(const generation *index);

/* Among its live offers, as in segment_summary. */
size_t rebuild_count_displaced(const generation_part *part);

#endif
