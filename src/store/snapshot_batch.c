#include "store/snapshot_batch.h"

#include "store/snapshot_format.h"

#define ZDICT_STATIC_LINKING_ONLY
#include <zdict.h>

enum {
    SHORTEST_REPEAT = 8, /* the compressor does as well on shorter ones */
    COMPRESSION_LEVEL = 1,
    SMALLEST_TRAINING_BYTES = 768 * KIB,
    MOST_TRAINED_BYTES = 256 * KIB,
    TRAINING_PER_TRAINED = 4,
    TRAINED_HASH_BITS = 16,
    SHORTEST_MATCH = 7,
};

snapshot_batch *snapshot_batch_new(void)
{
    snapshot_batch *batch = NEW(snapshot_batch);

    batch->zstd = ZSTD_createCCtx();
    ASSERT(batch->zstd != NULL);
    ZSTD_CCtx_setParameter(batch->zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(batch->zstd, ZSTD_c_hashLog, TRAINED_HASH_BITS);
    ZSTD_CCtx_setParameter(batch->zstd, ZSTD_c_minMatch, SHORTEST_MATCH);
    /* At this level, that leaves literals uncoded: a hit is then unpacked in 60% of the time. */
    ZSTD_CCtx_setParameter(batch->zstd, ZSTD_c_targetLength, 1);
    ZSTD_CCtx_setParameter(batch->zstd, ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(batch->zstd, ZSTD_c_dictIDFlag, 0);
    return batch;
}

void snapshot_batch_free(snapshot_batch *batch)
{
    if (batch == NULL)
        return;
    ZSTD_freeCCtx(batch->zstd);
    buffer_free(&batch->raw);
    buffer_free(&batch->ids);
    buffer_free(&batch->packed);
    free(batch->block_lengths.items);
    free(batch->entries.items);
    free(batch->packed_ends.items);
    free(batch);
}

static inline void append_varint(buffer *out, size_t value)
{
    char *next = buffer_reserve(out, VARINT_MAX_LENGTH);

    for (; value >= VARINT_MORE; value >>= VARINT_BITS)
        *next++ = (char)(value | VARINT_MORE);
    *next++ = (char)value;
    out->length = (size_t)(next - out->data);
}

static void append_field(snapshot_batch *batch, record_field item)
{
    value_place *last = &batch->last_values[item.name % REMEMBERED_NAMES];
    bool repeated = item.value.length >= SHORTEST_REPEAT && last->length == item.value.length &&
                    last->start >= batch->block_start &&
                    memcmp(batch->raw.data + last->start, item.value.data, last->length) == 0;

    append_varint(&batch->raw, item.name);
    append_varint(&batch->raw, item.value.length * 2 + repeated);
    if (repeated) {
        append_varint(&batch->raw, last->start - batch->block_start);
    } else {
        *last = (value_place){batch->raw.length, item.value.length};
        buffer_append(&batch->raw, item.value);
    }
}

void snapshot_batch_seal(snapshot_batch *batch)
{
    size_t length = batch->raw.length - batch->block_start;

    ASSERT(length <= SNAPSHOT_LARGEST_BLOCK);
    if (length > 0)
        VECTOR_PUSH(&batch->block_lengths, length);
    batch->block_start = batch->raw.length;
    batch->block_records = 0;
}

void snapshot_batch_add(snapshot_batch *batch, const record *fields, const snapshot_digest *digest)
{
    size_t filled = batch->raw.length - batch->block_start;

    /* A product's offers may overfill a block, since together they repeat the most. */
    if ((filled >= SNAPSHOT_BLOCK_BYTES || batch->block_records >= SNAPSHOT_BLOCK_RECORDS) &&
        (filled >= SNAPSHOT_PRODUCT_BYTES ||
         batch->entries.items[batch->entries.count - 1].stored.product != digest->product))
        snapshot_batch_seal(batch);

    snapshot_entry stored = {
        .hash = digest->hash,
        .product = digest->product,
        .shelf = digest->shelf,
        .block = (uint32_t)batch->block_lengths.count,
        .offset = (uint32_t)(batch->raw.length - batch->block_start),
    };

    VECTOR_PUSH(&batch->entries, (staged_entry){stored, digest->place, NULL, digest->id.length});
    buffer_append(&batch->ids, digest->id);
    batch->block_records++;
    append_varint(&batch->raw, fields->count);
    for (size_t i = 0; i < fields->count; i++)
        append_field(batch, fields->fields[i]);
}

void snapshot_batch_pack(snapshot_batch *batch, slice trained)
{
    const char *block = batch->raw.data;
    uint64_t hash = slice_hash(trained);

    if (hash != batch->trained_hash)
        ASSERT(!ZSTD_isError(ZSTD_CCtx_loadDictionary(batch->zstd, trained.data, trained.length)));
    batch->trained_hash = hash;
    for (size_t i = 0; i < batch->block_lengths.count; i++) {
        size_t length = batch->block_lengths.items[i];
        size_t room = ZSTD_compressBound(length);
        size_t packed =
            ZSTD_compress2(batch->zstd, buffer_reserve(&batch->packed, room), room, block, length);

        ASSERT(!ZSTD_isError(packed));
        batch->packed.length += packed;
        VECTOR_PUSH(&batch->packed_ends, batch->packed.length);
        block += length;
    }
}

void snapshot_batch_train(buffer *out, const snapshot_batch *batch)
{
    /* Fixed parameters: the search for the best ones takes longer than it could ever save. */
    ZDICT_fastCover_params_t parameters = {
        .k = 256,
        .d = 8,
        .f = 18,
        .accel = 2,
        .zParams.compressionLevel = COMPRESSION_LEVEL,
    };

    if (batch->raw.length < SMALLEST_TRAINING_BYTES)
        return;

    size_t room = MINIMUM(batch->raw.length / TRAINING_PER_TRAINED, MOST_TRAINED_BYTES);
    size_t length = ZDICT_trainFromBuffer_fastCover(
        buffer_reserve(out, room), room, batch->raw.data, batch->block_lengths.items,
        (unsigned)batch->block_lengths.count, parameters);

    /* With too few blocks to learn from, they compress without. */
    out->length = ZDICT_isError(length) ? 0 : length;
}

void snapshot_batch_clear(snapshot_batch *batch)
{
    buffer_clear(&batch->raw);
    buffer_clear(&batch->ids);
    buffer_clear(&batch->packed);
    batch->block_lengths.count = 0;
    batch->packed_ends.count = 0;
    batch->entries.count = 0;
    batch->block_start = 0;
    memset(batch->last_values, 0, sizeof batch->last_values);
}
