/* A view's products, each with its offers gathered across segments and every channel's prices at
 * one moment. Each worker holds about one segment, whatever the catalog's size. */
#ifndef AISLE_PUBLISHING_PRODUCT_WALK_H
#define AISLE_PUBLISHING_PRODUCT_WALK_H

#include "index/embedded.h"
#include "opensearch/document.h"
#include "pricing/pricing.h"
#include "publishing/shares.h"
#include "search/view.h"

static inline const generation *view_generation(const view *self)
{
    return embedded_generation(self->embedded);
}

/* All that decides what the documents are. */
typedef struct publication {
    const view *source;
    const index_layout *layout;
    int64_t priced_at;   /* seconds since 1970 */
    price_cache *prices; /* or NULL, for one that lasts as long as a walk */
} publication;

typedef struct walked_product {
    product_key key;
    uint64_t digest;
    size_t offer_count; /* zero for a tombstone */
    slice document;     /* one line of JSON, if documents are wanted; it lasts for the call */
} walked_product;

/* `worker` is below the number of workers, and no two calls under way share it. */
typedef status (*product_visitor)(void *context, size_t worker, const walked_product *product,
                                  error *err);

typedef struct product_walk {
    const publication *of;
    bool wants_documents; /* else no snapshot is read */
    size_t workers;
    product_visitor visit;
    void *context;
    const atomic_bool *cancelled; /* may be NULL; the walk then gives STATUS_LATE */
} product_walk;

typedef struct walk_totals {
    uint64_t products; /* without tombstones */
    uint64_t offers;
    int64_t holds_until; /* none of their prices changes before this */
} walk_totals;

/* In the order that the snapshots are read fastest in. NULL is all shares. */
status product_walk_shares(walk_totals *out, const product_walk *walk, const share_set *shares,
                           error *err);

/* The keys are distinct. One that the view lacks is visited as a tombstone. */
status product_walk_keys(walk_totals *out, const product_walk *walk, const product_key *keys,
                         size_t count, error *err);

#endif
