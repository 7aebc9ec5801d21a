/* The inside of a batch, which only the snapshot writer sees. */
#ifndef AISLE_STORE_SNAPSHOT_BATCH_H
#define AISLE_STORE_SNAPSHOT_BATCH_H

#include "base/buffer.h"
#include "store/snapshot_writer.h"

#include <zstd.h>

typedef struct staged_entry {
    snapshot_entry stored;
    uint64_t place;
    const char *id; /* set when the writer takes the entry */
    size_t id_length;
} staged_entry;

/* Where a field's last value lies among the batch's raw bytes. */
typedef struct value_place {
    size_t start;
    size_t length;
} value_place;

/* Names beyond this share places, which only loses a chance to spot a repeat. */
enum { REMEMBERED_NAMES = 256 };

struct snapshot_batch {
    buffer raw;
    VECTOR(size_t) block_lengths;
    size_t block_start; /* of the block being filled */
    size_t block_records;
    value_place last_values[REMEMBERED_NAMES];
    VECTOR(staged_entry) entries; /* their blocks are numbered from the batch's first */
    buffer ids;
    ZSTD_CCtx *zstd;
    uint64_t trained_hash; /* of the dictionary that it has loaded */
    buffer packed;
    VECTOR(size_t) packed_ends;
};

/* Closes the last block, after which `block_lengths` covers all of `raw`. */
void snapshot_batch_seal(snapshot_batch *batch);

/* Fills `packed` and `packed_ends`. `trained` may be empty. */
void snapshot_batch_pack(snapshot_batch *batch, slice trained);

/* Fills `out` with a zstd dictionary learnt from the sealed batch, if that is large enough to gain
 * from one. */
void snapshot_batch_train(buffer *out, const snapshot_batch *batch);

void snapshot_batch_clear(snapshot_batch *batch);

#endif
