#include "base/heap.h"

#include "base/memory.h"

#include <malloc.h>

/* More than a search takes, so that none has to fault its pages in again. */
enum { KEPT_BYTES = 8 * MIB };

void heap_limit_hoarding(void)
{
    (void)mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    (void)mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
}

void heap_give_back(void)
{
    malloc_trim(0);
}
