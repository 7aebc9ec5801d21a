/* Documents as the lines of a bulk request, and the reading of its answer. */
#ifndef AISLE_OPENSEARCH_BULK_BATCH_H
#define AISLE_OPENSEARCH_BULK_BATCH_H

#include "opensearch/bulk.h"

/* Leaves out of the answer all that bulk_part_settle does not read. */
#define BULK_ANSWER_FILTER "filter_path=items.*.status,items.*.error,error"

/* Starts as {0}. */
typedef struct bulk_batch {
    buffer lines;
    VECTOR(size_t) ends; /* of each document's two lines */
} bulk_batch;

/* Neighbouring documents of a batch, which go in one request. */
typedef struct bulk_part {
    const bulk_batch *batch;
    size_t first;
    size_t count;
} bulk_part;

void bulk_batch_add(bulk_batch *self, slice id, int64_t version, slice document);
void bulk_batch_free(bulk_batch *self);

/* As many from `first` on as fit, and at least one. */
bulk_part bulk_batch_part(const bulk_batch *self, size_t first, size_t most_bytes);
slice bulk_part_lines(bulk_part part);

/* Puts the id of the part's first document in front of the message. */
void bulk_part_blame(bulk_part part, error *err);

/* Adds each document to `counts` or, if it may be taken later, to `again`, and then gives
 * STATUS_UNAVAILABLE with the reason. STATUS_SYSTEM: one is refused for good. */
status bulk_part_settle(bulk_counts *counts, bulk_batch *again, bulk_part part, slice answer,
                        error *err);

#endif
