/* Asks for memory ahead of its use, so that many reads wait at once and not one after another. */
#ifndef AISLE_BASE_PREFETCH_H
#define AISLE_BASE_PREFETCH_H

#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    /* GCC takes a function that only prefetches for one without effect, and drops its calls. */
    __asm__ volatile("");
}

static inline void prefetch_bytes(const void *start, size_t length)
{
    for (size_t at = 0; at < length; at += CACHE_LINE_BYTES)
        prefetch((const char *)start + at);
}

#endif
