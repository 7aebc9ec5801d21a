/* Live changes, folded to the latest state of each key. A file is a snapshot whose ids are keys and
 * whose records are packed offers, or empty. Its notes hold the states:
 *
 *   offsets:u64[count + 1]  packed states
 *
 * A catalog has a few of them, each larger than the next newer one, which overrides it. */
#ifndef AISLE_STORE_CHANGE_FILE_H
#define AISLE_STORE_CHANGE_FILE_H

#include "model/product.h"
#include "store/change_state.h"
#include "store/snapshot.h"

/* Also checks the states. The caller closes *out, which is NULL after a failure. */
status change_file_open(snapshot **out, const char *path, error *err);

change_state change_file_state(const snapshot *file, uint32_t entry);

/* As dictionary_prefetch, for the state of the key with this slice_hash. */
void change_file_prefetch(const snapshot *file, uint64_t hash, int step);

/* *out is borrowed from the reader. */
status change_file_body(slice *out, snapshot_reader *reader, const snapshot *file, uint32_t entry,
                        error *err);

typedef struct change_file_writer change_file_writer;

/* The caller frees *out, which is NULL after a failure. */
status change_file_writer_open(change_file_writer **out, const char *path,
                               const product_grouping *grouping, error *err);
void change_file_writer_free(change_file_writer *writer);

/* Keys come in order. `body` is empty unless the state has one. */
status change_file_writer_add(change_file_writer *writer, slice key, const change_state *state,
                              slice body, error *err);
status change_file_writer_finish(change_file_writer *writer, error *err);

#endif
