/* Writes whole documents to one index, in parallel bulk requests whose size and number follow what
 * the cluster takes. Every item's answer is checked, and what can be retried is, on any node.
 * Documents arrive in any order: their versions decide. */
#ifndef AISLE_OPENSEARCH_BULK_H
#define AISLE_OPENSEARCH_BULK_H

#include "opensearch/cluster.h"

typedef struct bulk_sender bulk_sender;

typedef struct bulk_options {
    const char *index; /* copied */
    bool is_alias; /* if it is missing, a write then fails rather than make an index of that name */
    int64_t
        patience_ms; /* how long nothing may get through; zero: four of the settings' time-outs */
    const atomic_bool *cancelled;
} bulk_options;

typedef struct bulk_counts {
    uint64_t written;
    uint64_t superseded; /* a higher version was there already */
    uint64_t bytes;      /* of the documents given */
    uint64_t requests;
    uint64_t retried; /* documents, once for each time that they went again */
} bulk_counts;

/* Cheap: nothing is sent, and a thread starts only when a request needs one. */
bulk_sender *bulk_start(cluster *destination, const bulk_options *options);

/* Copies one line of JSON, without its line break. From any thread; it waits while enough is on its
 * way. An equal version replaces the document. After any failure, it gives that failure. */
status bulk_put(bulk_sender *self, slice id, int64_t version, slice document, error *err);

/* Waits for all that was put, and frees the sender. It does not refresh. `out` may be NULL.
 *   STATUS_UNAVAILABLE  patience ran out
 *   STATUS_TOO_LARGE    one document is more than the cluster takes
 *   and as cluster_send, also for a document that is refused for good. */
status bulk_finish(bulk_counts *out, bulk_sender *self, error *err);

/* Frees the sender, and drops what has not been sent. Accepts NULL. */
void bulk_abandon(bulk_sender *self);

#endif
