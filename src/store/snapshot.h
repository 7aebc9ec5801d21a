/* One source's records as one import found them. A snapshot never changes, and is also the document
 * store from which hits are read. Any number of threads may share one. */
#ifndef AISLE_STORE_SNAPSHOT_H
#define AISLE_STORE_SNAPSHOT_H

#include "base/status.h"
#include "model/record.h"

typedef struct snapshot snapshot;

/* Entries are numbered in byte order of their ids. */
typedef struct snapshot_entry {
    uint64_t hash;    /* offer_hash of the record's offer */
    uint64_t product; /* half of its product key, to bring a product's offers together */
    uint64_t shelf;   /* offer_shelf, to bring like products together */
    uint32_t block;
    uint32_t offset;
} snapshot_entry;

/* What a snapshot holds besides its records. */
typedef struct snapshot_labels {
    slice source;
    slice grouping; /* the products_by under which `product` was computed */
    slice recipe;   /* how records become offers; only feed/ reads it */
    slice notes;    /* what the import found wrong; likewise */
    slice_list names;
} snapshot_labels;

/* Maps the file. The caller closes *out, which is NULL after a failure. */
status snapshot_open(snapshot **out, const char *path, error *err);
void snapshot_close(snapshot *file);

/* What these return is borrowed until the snapshot is closed. */
const snapshot_labels *snapshot_labels_of(const snapshot *file);
size_t snapshot_count(const snapshot *file);
size_t snapshot_bytes(const snapshot *file);
const snapshot_entry *snapshot_entries(const snapshot *file);
slice snapshot_id(const snapshot *file, uint32_t entry);

/* Records that make no offer, kept for when the rules change. They have no ids, and their entries
 * follow the others'. */
size_t snapshot_spare_count(const snapshot *file);

/* Reads it whole, to compare it with its checksums. */
bool snapshot_is_intact(const snapshot *file);

bool snapshot_find(uint32_t *out, const snapshot *file, slice id);

/* The first entry whose id is not below this one, or the count. */
uint32_t snapshot_lower_bound(const snapshot *file, slice id);

/* As dictionary_prefetch, for the id with this slice_hash. From the second step on it may guess the
 * entry, and is then true. */
bool snapshot_prefetch_id(uint32_t *guess, const snapshot *file, uint64_t hash, int step);

/* Likewise for a read. */
enum { SNAPSHOT_ENTRY_PREFETCH_STEPS = 3 };
void snapshot_prefetch_entry(const snapshot *file, uint32_t entry, int step);

/* The entries in the order in which their records are stored, which is the fast order to read them
 * in. The caller frees the result. */
uint32_t *snapshot_storage_order(const snapshot *file);

/* Unpacks records from any snapshot, keeping the last block. One thread per reader. */
typedef struct snapshot_reader snapshot_reader;

snapshot_reader *snapshot_reader_new(void);
void snapshot_reader_free(snapshot_reader *reader);

/* *out is borrowed until the next call. STATUS_CORRUPT: the block fails its checksum. */
status snapshot_read(record *out, snapshot_reader *reader, const snapshot *file, uint32_t entry,
                     error *err);

#endif
