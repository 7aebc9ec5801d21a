/* The engine whose searches a cluster answers. It keeps no offers, and sees the index as it is at
 * each search. */
#ifndef AISLE_OPENSEARCH_CLUSTER_ENGINE_H
#define AISLE_OPENSEARCH_CLUSTER_ENGINE_H

#include "opensearch/cluster.h"
#include "opensearch/document.h"
#include "query/engine.h"

/* Searches go to the cluster's alias. `inner` is retained, and is asked for all that is not a
 * search, and for aggregations and censuses. It is the embedded engine, or on a replica one whose
 * `batches` is NULL; its `count_term` and `value_lexicons` may then be NULL too. Engines of one
 * cluster share what they know of it. The caller releases the result. */
engine *cluster_engine_new(cluster *destination, engine *inner);

/* Before it is shared. While the index has another owner, or another language, other private fields
 * or other declared fields than this release, the embedded engine answers in its place. The release
 * and the owner outlive it. */
void cluster_engine_expect(engine *self, const manifest *release, const char *owner);

/* One offer, whether or not it is sold, with its score already in its popularity. *prices, unless
 * that is NULL, are the channel's. All of it lives in `pool`. STATUS_NOT_FOUND: no such offer. */
status cluster_engine_read(offer *out, channel_price *prices, engine *self, slice source, slice id,
                           slice channel_name, arena *pool, error *err);

#endif
