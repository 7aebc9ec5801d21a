#include "pricing/price_memory.h"

enum { COLUMN_BYTES = PRICE_BLOCK_OFFERS * sizeof(amount), CHUNK_BYTES = 2 * MIB };

amount *price_memory_take(price_memory *memory)
{
    pthread_mutex_lock(&memory->lock);
    if (memory->spare.count == 0) {
        amount *chunk = memory_large(CHUNK_BYTES);

        VECTOR_PUSH(&memory->chunks, chunk);
        for (size_t i = CHUNK_BYTES / COLUMN_BYTES; i-- > 0;)
            VECTOR_PUSH(&memory->spare, chunk + i * PRICE_BLOCK_OFFERS);
    }

    amount *column = memory->spare.items[--memory->spare.count];

    pthread_mutex_unlock(&memory->lock);
    memory->bytes += COLUMN_BYTES;
    return column;
}

void price_memory_return(price_memory *memory, amount *column)
{
    if (column == NULL)
        return;
    memory->bytes -= COLUMN_BYTES;
    pthread_mutex_lock(&memory->lock);
    VECTOR_PUSH(&memory->spare, column);
    pthread_mutex_unlock(&memory->lock);
}

void price_memory_free(price_memory *memory)
{
    ASSERT(memory->bytes == 0);
    for (size_t i = 0; i < memory->chunks.count; i++)
        memory_free_large(memory->chunks.items[i], CHUNK_BYTES);
    free(memory->chunks.items);
    free(memory->spare.items);
    pthread_mutex_destroy(&memory->lock);
}
