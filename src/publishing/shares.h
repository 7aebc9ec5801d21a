/* Products fall into shares by their keys. Work is split, and digests are summed, by share. */
#ifndef AISLE_PUBLISHING_SHARES_H
#define AISLE_PUBLISHING_SHARES_H

#include "base/bitset.h"
#include "opensearch/document.h"

/* Starts as {0}. */
typedef struct share_set {
    uint64_t bits[SHARE_COUNT / 64];
} share_set;

/* From `first` up to but without `end`. */
static inline share_set share_set_between(size_t first, size_t end)
{
    share_set made = {0};

    for (size_t share = first; share < end; share++)
        bitset_add(made.bits, share);
    return made;
}

/* NULL has them all. */
static inline bool share_set_has(const share_set *shares, size_t share)
{
    return shares == NULL || bitset_has(shares->bits, share);
}

#endif
