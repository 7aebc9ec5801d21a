#include "base/page_pool.h"

#include <pthread.h>
#include <sanitizer/asan_interface.h>

enum { CHUNK_BYTES = 2 * MIB };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(void *) spare;

void *page_pool_take(void)
{
    pthread_mutex_lock(&lock);
    if (spare.count == 0) {
        char *chunk = memory_large(CHUNK_BYTES);

        for (size_t i = CHUNK_BYTES / POOL_PAGE_BYTES; i > 0; i--)
            VECTOR_PUSH(&spare, chunk + (i - 1) * POOL_PAGE_BYTES);
    }

    void *page = spare.items[--spare.count];

    pthread_mutex_unlock(&lock);
    ASAN_UNPOISON_MEMORY_REGION(page, POOL_PAGE_BYTES);
    return page;
}

void page_pool_give(void *page)
{
    ASAN_POISON_MEMORY_REGION(page, POOL_PAGE_BYTES);
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(&spare, page);
    pthread_mutex_unlock(&lock);
}
