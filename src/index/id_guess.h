/* Finding an offer by its id is a chain of reads that each miss the cache. Taking several ids
 * through each link in turn has their waits overlap. */
#ifndef AISLE_INDEX_ID_GUESS_H
#define AISLE_INDEX_ID_GUESS_H

#include "index/generation.h"

enum { IDS_PER_GUESS = 16 };

/* For up to so many ids' hashes, gives the part in which generation_locate should look first, and
 * asks for the memory that it will read there. */
void generation_guess_parts(uint32_t *parts, const generation *self, const uint64_t *hashes,
                            size_t count);

#endif
