#include "base/shared_block.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

/* The count has a cache line to itself, so that counting never disturbs the block's readers. */
enum { HEAD_BYTES = 64 };

static atomic_size_t *holders_of(const void *block)
{
    return (atomic_size_t *)((char *)block - HEAD_BYTES);
}

void *shared_new(size_t size)
{
    char *block = (char *)memory_large(HEAD_BYTES + size) + HEAD_BYTES;

    atomic_init(holders_of(block), 1);
    return block;
}

void *shared_zeroed(size_t size)
{
    return memset(shared_new(size), 0, size);
}

void *shared_copy(const void *bytes, size_t size)
{
    return memcpy(shared_new(size), bytes, size);
}

const void *shared_retain(const void *block)
{
    if (block != NULL)
        ++*holders_of(block);
    return block;
}

void shared_release(const void *block)
{
    if (block != NULL && --*holders_of(block) == 0)
        free(holders_of(block));
}

void *shared_for_writing(const void *block, size_t size)
{
    if (*holders_of(block) == 1)
        return (void *)block;

    void *copy = shared_copy(block, size);

    shared_release(block);
    return copy;
}
