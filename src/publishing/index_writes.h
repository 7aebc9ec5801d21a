/* Writes chosen products to an index that is already there.
 *
 * Each goes whole, under a version that rises with time, and one that is gone as a tombstone. So
 * whatever arrives late loses, however long the cluster remembers deletions. */
#ifndef AISLE_PUBLISHING_INDEX_WRITES_H
#define AISLE_PUBLISHING_INDEX_WRITES_H

#include "opensearch/bulk.h"
#include "publishing/product_walk.h"

typedef struct index_link {
    cluster *destination;
    const char *name;
    bool is_alias;
    bool is_hasty;                /* someone waits, so a failure is told after a few tries */
    const atomic_bool *cancelled; /* may be NULL */
} index_link;

int index_link_retries(const index_link *self);

typedef VECTOR(product_key) product_keys;

void product_keys_append(product_keys *self, const product_key *keys, size_t count);

/* Sorts them, and drops repeats. */
void product_keys_tidy(product_keys *self);

/* The request's path follows the index's name. An answer that lacks a shard is a failure. The
 * caller puts *out, unless `out` is NULL. */
status index_call(json_object **out, const index_link *index, cluster_request request, error *err);
status index_refresh(const index_link *index, error *err);

/* Starts as INDEX_WRITES_NONE. */
typedef struct index_writes {
    bulk_counts sent;
    int64_t holds_until; /* the prices that were written */
} index_writes;

#define INDEX_WRITES_NONE ((index_writes){.holds_until = INT64_MAX})

void index_writes_add(index_writes *self, const index_writes *more);

/* Adds to *out, and does not refresh. The keys are distinct. */
status index_write(index_writes *out, const index_link *index, const publication *of,
                   const product_key *keys, size_t count, error *err);

/* The time in microseconds, made to rise past all that this process has given or seen. */
int64_t document_version_next(void);
void document_version_pass(int64_t seen);

#endif
