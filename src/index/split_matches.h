/* Finds the matches that belong to split products. Live writes leave a few in every segment. */
#ifndef AISLE_INDEX_SPLIT_MATCHES_H
#define AISLE_INDEX_SPLIT_MATCHES_H

#include "index/search.h"

/* Lists those of the segment being searched, which has split products. Returns how many. */
static inline size_t split_matches_list(uint16_t *offers, search *self, const uint64_t *matches)
{
    size_t words = self->segment->words;
    uint64_t *bits = search_take_bits(self);
    uint16_t unused[SEGMENT_MAX_WORDS];

    bitset_copy(bits, matches, words);

    size_t count = self->run->intersect(bits, self->split_offers, words)
                       ? self->run->list(offers, unused, bits, words)
                       : 0;

    search_return_bits(self, bits);
    return count;
}

#endif
