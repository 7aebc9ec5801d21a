/* Memory of one size, for the many small pages that patches copy and searches then read through. It
 * lies in the system's large pages, where such reads cost far less. What is given back is used
 * again, and never returned to the system. Any thread may call these. */
#ifndef AISLE_BASE_PAGE_POOL_H
#define AISLE_BASE_PAGE_POOL_H

#include "base/memory.h"

/* With room for a shared block's count. */
enum { POOL_PAGE_BYTES = 8 * KIB + 64 };

/* Uninitialised, and aligned to a cache line. */
void *page_pool_take(void);
void page_pool_give(void *page);

#endif
