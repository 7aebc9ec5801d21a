/* The digests of products, as a view would give them and as an index has them. */
#ifndef AISLE_PUBLISHING_DIGESTS_H
#define AISLE_PUBLISHING_DIGESTS_H

#include "publishing/index_writes.h"

/* Halves are added apart, so that a cluster's floating-point sums are exact. */
typedef struct share_sum {
    uint64_t high;
    uint64_t low;
    uint64_t offers;
    uint64_t documents; /* an index counts its tombstones too */
} share_sum;

typedef struct product_digest {
    product_key key;
    uint64_t digest;
} product_digest;

typedef VECTOR(product_digest) digest_list;

/* Each adds to `sums`, or to `out`. `cancelled` may be NULL. Lists have no tombstones. */
status view_digests_sum(share_sum sums[SHARE_COUNT], walk_totals *totals, const publication *of,
                        const share_set *shares, const atomic_bool *cancelled, error *err);
status view_digests_list(digest_list *out, const publication *of, const share_set *shares,
                         const atomic_bool *cancelled, error *err);

/* As of the index's last refresh. Nobody else may be writing to those shares. */
status index_digests_sum(share_sum sums[SHARE_COUNT], const index_link *index,
                         const share_set *shares, error *err);
status index_digests_list(digest_list *out, const index_link *index,
                          const share_sum sums[SHARE_COUNT], const share_set *shares, error *err);

/* Appends each of the lists to `out`, and frees them and their array. */
void digest_lists_join(digest_list *out, digest_list *lists, size_t count);

#endif
