/* One search of a cluster. Each step of it has a file of its own, and all share the state below.
 *
 * The cluster finds products, orders them and counts. Which of a product's offers match, and which
 * is its best, is then worked out here from the document, since inner hits would cost the cluster
 * more than the search. */
#ifndef AISLE_OPENSEARCH_CLUSTER_SEARCH_H
#define AISLE_OPENSEARCH_CLUSTER_SEARCH_H

#include "opensearch/cluster_link.h"
#include "opensearch/offer_fields.h"
#include "opensearch/reply.h"
#include "query/engine.h"
#include "query/matcher.h"

#define ANY_CHANNEL SIZE_MAX

typedef struct cluster_search {
    const engine_query *query;
    arena *pool;
    cluster_link *link;
    served_index index;
    engine *embedded;      /* or NULL */
    size_t channel_number; /* in the layout, or ANY_CHANNEL for all offers without their prices */
    slice point_id;        /* of the point in time that it reads, or empty */

    slice eligible;                  /* JSON: the offers that are sold, and have the words */
    slice wanted;                    /* JSON: those of them that pass the condition */
    const struct score_plan *scores; /* NULL unless the order needs them */

    buffer request; /* the parts of the next _msearch */
    size_t part_count;
    offer_words *words; /* NULL until needed */
    matcher tester;
    buffer scratch;
} cluster_search;

/* Writes the query's JSON. The rest of *self is set already. */
void cluster_search_prepare(cluster_search *self);
void cluster_search_free(cluster_search *self);

/*   STATUS_CONFLICT   the alias has another layout now, or the point in time is gone
 *   STATUS_TOO_LARGE  the cluster takes no query of this size
 * and as cluster_link_send. */
status cluster_search_run(engine_result *out, cluster_search *self, error *err);

/* Moves what a buffer holds into the search's pool, and empties it. */
slice cluster_search_keep(cluster_search *self, buffer *text);

/* Starts a part of the next _msearch. The caller writes its members to `request`, and ends it. A
 * part that is cached finds no hits. Returns its number. */
size_t search_part_begin(cluster_search *self, bool is_cached);
void search_part_end(cluster_search *self);

/* Writes the member `query`, for the products with an offer that `offers` finds. `more` is empty,
 * or a query of products that are left out. */
void search_part_write_query(cluster_search *self, slice offers, bool is_scored, slice more);

/* *out has the whole answer of each part. Fails as cluster_search_run, also if any part did. */
status search_parts_send(const reply ***out, cluster_search *self, error *err);

#endif
