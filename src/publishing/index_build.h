/* Gives a catalog a whole index in its cluster, and moves the alias to it.
 *
 * It carries on with an index that a failed build left, or goes back to a kept one that is nearly
 * right, as after a rollback; else it makes a new one. Until the swap, the alias is left alone. */
#ifndef AISLE_PUBLISHING_INDEX_BUILD_H
#define AISLE_PUBLISHING_INDEX_BUILD_H

#include "base/progress.h"
#include "opensearch/bulk.h"
#include "search/view.h"

enum { INDEX_NAME_SIZE = 256 };

typedef struct build_order {
    catalog
        *target; /* used on the calling thread alone, to open the live view as often as needed */
    cluster *destination;
    const view *earlier; /* or NULL: what it has mapped is shared */
    bool starts_afresh;  /* it uses no index that is already there */
    bool takes_over;     /* the alias may be taken from another data folder's index */
    const progress *reporter;
    const atomic_bool *cancelled;
} build_order;

typedef struct build_report {
    char index[INDEX_NAME_SIZE];
    char previous[INDEX_NAME_SIZE]; /* that had the alias, or empty */
    bool is_resumed;
    bool was_published; /* of slices: their build had ended already, so nothing was done */
    uint64_t products;  /* in the index */
    uint64_t offers;
    bulk_counts sent;
    uint64_t pruned;

    view *published;   /* what the index holds; the caller releases it. NULL after a failure */
    int64_t priced_at; /* the time of its prices, in seconds */
} build_report;

/* The caller holds the catalog's lock for publishing. */
status index_build_run(build_report *out, const build_order *order, error *err);

/* Of a build that succeeded. The caller puts it. */
json_object *build_report_json(const build_report *report);

#endif
