#include "base/shared_block.h"

#include "base/page_pool.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* The count has a cache line to itself, so that counting never disturbs the block's readers. */
enum { HEAD_BYTES = 64 };

typedef struct block_head {
    atomic_size_t holders;
    size_t bytes; /* with the head */
} block_head;

static block_head *head_of(const void *block)
{
    return (block_head *)((char *)block - HEAD_BYTES);
}

void *shared_new(size_t size)
{
    bool is_page = HEAD_BYTES + size == POOL_PAGE_BYTES;
    block_head *head = is_page ? page_pool_take() : memory_large(HEAD_BYTES + size);

    atomic_init(&head->holders, 1);
    head->bytes = HEAD_BYTES + size;
    return (char *)head + HEAD_BYTES;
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
        head_of(block)->holders++;
    return block;
}

void shared_release(const void *block)
{
    if (block == NULL || --head_of(block)->holders > 0)
        return;
    if (head_of(block)->bytes == POOL_PAGE_BYTES)
        page_pool_give(head_of(block));
    else
        memory_free_large(head_of(block), head_of(block)->bytes);
}

void *shared_for_writing(const void *block, size_t size)
{
    if (head_of(block)->holders == 1)
        return (void *)block;

    void *copy = shared_copy(block, size);

    shared_release(block);
    return copy;
}
