/* Evaluates a filter on the segment being searched. */
#ifndef AISLE_INDEX_FILTER_BITS_H
#define AISLE_INDEX_FILTER_BITS_H

#include "index/search.h"

/* Clears the bit of each offer that the filter does not take. False means that none is left. */
bool filter_narrow(uint64_t *bits, search *self, const filter *node);

/* A set that has those of `among` that pass and not the rest, but maybe other offers. It is one of
 * the segment's own, or `room`, and may be NULL if none passes. */
const uint64_t *filter_select(uint64_t *room, search *self, const filter *node,
                              const uint64_t *among);

#endif
