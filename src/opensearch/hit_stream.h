/* Finds a page of hits. Products are fetched in the order of their bounds, with search_after, until
 * the bound has passed the page's last hit: no product that is left can then come before it. One
 * round nearly always does. Later ones leave out the offers that are already too late. */
#ifndef AISLE_OPENSEARCH_HIT_STREAM_H
#define AISLE_OPENSEARCH_HIT_STREAM_H

#include "opensearch/hit_order.h"

typedef struct ranked_offer {
    const found_offer *item;
    const order_value *key;
} ranked_offer;

/* Where a product's hits begin and end. */
typedef struct product_span {
    const order_value *bound;
    const order_value *last;
} product_span;

typedef struct hit_stream {
    hit_order order;
    size_t wanted; /* up to the page's end */
    bool is_done;
    size_t rounds;

    const order_value *after; /* a cursor's last hit, or NULL */
    int64_t began_at;         /* its walk, in microseconds since 1970 */

    /* Every product was either wholly before that hit or has a bound after it, so search_after
     * alone finds the rest. Otherwise a condition on the offers has to. */
    bool is_clean_cut;

    size_t part;
    size_t asked;   /* for so many products in this round */
    slice resume;   /* the last product's `sort`, or empty */
    bool is_capped; /* some round left out the late offers */
    string_table seen;
    VECTOR(ranked_offer) best; /* in order, with one more than is wanted at most */
    VECTOR(product_span) spans;
} hit_stream;

/* Whether a cursor's position is one that a cluster's search gave. */
bool hit_stream_made(slice position);

/* The caller frees *out whatever comes of it. */
status hit_stream_start(hit_stream *out, cluster_search *within, error *err);
void hit_stream_free(hit_stream *self);

/* Until it is done: adds a part to the next request, and takes that one's answer. */
void hit_stream_ask(hit_stream *self);
status hit_stream_take(hit_stream *self, const reply *const *parts, error *err);

/* Empty if no hit follows the page. */
slice hit_stream_position(const hit_stream *self);

#endif
