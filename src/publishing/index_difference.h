/* Finds the products that an index lacks, has wrong, or should not have. Digests are summed by
 * share, and only the shares whose sums differ are compared product by product. */
#ifndef AISLE_PUBLISHING_INDEX_DIFFERENCE_H
#define AISLE_PUBLISHING_INDEX_DIFFERENCE_H

#include "publishing/digests.h"

/* So many keys are worth writing before more are looked for. */
enum { DIFFERENCE_ENOUGH_KEYS = 4 * MIB };

/* Borrows all. */
typedef struct comparison {
    const index_link *index;
    const publication *held; /* what the index is known to hold, or NULL to ask it */
    const publication *wanted;
    const share_set *shares; /* NULL for all */
} comparison;

typedef struct index_difference {
    comparison of;
    share_sum held[SHARE_COUNT];
    share_sum wanted[SHARE_COUNT];
    walk_totals totals; /* of what is wanted */
    size_t differing_shares;
    share_set unlisted; /* those of them whose products are yet to be compared */
    size_t unlisted_count;
    uint64_t listed_products; /* that differ */
} index_difference;

/* Compares the sums. The caller frees *out, also after a failure. */
status index_difference_find(index_difference **out, const comparison *of, error *err);

/* Adds the differing products of further shares, until there are enough keys or no such shares.
 * Those of one segment come together. */
status index_difference_list(product_keys *out, index_difference *self, error *err);

/* Exact once all are listed. */
uint64_t index_difference_estimate(const index_difference *self);

#endif
