/* Whether the contents of a segment fit together. A checksum only shows that a file is as it was
 * written, and searches use its numbers as indexes without a look. */
#ifndef AISLE_INDEX_SEGMENT_CHECK_H
#define AISLE_INDEX_SEGMENT_CHECK_H

#include "base/bitset.h"
#include "index/segment.h"

/* Whether the rest of the last word is clear. */
static inline bool bitset_fits(const uint64_t *bits, size_t bit_count)
{
    return bit_count % WORD_BITS == 0 || bits[bit_count / WORD_BITS] >> bit_count % WORD_BITS == 0;
}

/* For one whose sections have the right lengths. A segment that passes may still give wrong
 * answers, but no read of it leaves its memory. */
bool segment_is_consistent(const segment *self);

#endif
