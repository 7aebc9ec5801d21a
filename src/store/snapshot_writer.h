/* Writes a snapshot from batches of records that several threads fill and compress at once. */
#ifndef AISLE_STORE_SNAPSHOT_WRITER_H
#define AISLE_STORE_SNAPSHOT_WRITER_H

#include "store/snapshot.h"

typedef struct snapshot_writer snapshot_writer;

/* One thread's records on their way to the file. About 2 MiB of feed is a good batch. */
typedef struct snapshot_batch snapshot_batch;

/* What is known of a record from its offer. */
typedef struct snapshot_digest {
    slice id; /* empty for a spare record */
    uint64_t hash;
    uint64_t product;
    uint64_t shelf;
    uint64_t place; /* the caller's own, handed back for duplicates */
} snapshot_digest;

snapshot_batch *snapshot_batch_new(void);
void snapshot_batch_free(snapshot_batch *batch);

/* Copies what it needs. */
void snapshot_batch_add(snapshot_batch *batch, const record *fields, const snapshot_digest *digest);

/* Creates or replaces `path`. The caller frees *out, which is NULL after a failure. */
status snapshot_writer_open(snapshot_writer **out, const char *path, error *err);

/* Compresses and writes the batch, and empties it. Any thread may call this, in any order:
 * `sequence` gives the batch's place in the feed. */
status snapshot_writer_append(snapshot_writer *writer, snapshot_batch *batch, uint64_t sequence,
                              error *err);

typedef void (*snapshot_duplicate_visitor)(void *context, slice id, uint64_t earlier_place,
                                           uint64_t later_place);

/* Ends the records. Of those with one id the latest wins, and `visit`, unless NULL, hears of each
 * loser. Returns how many records remain. */
size_t snapshot_writer_settle(snapshot_writer *writer, snapshot_duplicate_visitor visit,
                              void *context);

/* Completes the file after snapshot_writer_settle. It is synced when it is released, not here. */
status snapshot_writer_finish(snapshot_writer *writer, const snapshot_labels *labels, error *err);
void snapshot_writer_free(snapshot_writer *writer);

#endif
