/* Makes an index hold what a view does, by comparing digests and writing what differs. That is how
 * a build resumes, a kept index is used again, and an index is verified. */
#ifndef AISLE_PUBLISHING_INDEX_REPAIR_H
#define AISLE_PUBLISHING_INDEX_REPAIR_H

#include "publishing/index_writes.h"

typedef struct repair_order {
    cluster *destination;
    const char *index;
    const publication *wanted;
    const share_set *shares;      /* NULL for all */
    const atomic_bool *cancelled; /* may be NULL */
} repair_order;

typedef struct repair_report {
    walk_totals wanted; /* the view's, in those shares */
    size_t differing_shares;
    uint64_t differing_products; /* an estimate, past some millions */
    bulk_counts sent;
} repair_report;

/* Refreshes the index and compares. It is right if no share differs. */
status index_compare(repair_report *out, const repair_order *order, error *err);

/* The same, and then writes what differs and refreshes again. */
status index_repair(repair_report *out, const repair_order *order, error *err);

/* Whether so much differs that a new index is the better way. */
bool repair_is_large(const repair_report *compared);

#endif
