/* A census of categories that the cluster counts, for a replica that has no published one. */
#ifndef AISLE_OPENSEARCH_CATEGORY_COUNTS_H
#define AISLE_OPENSEARCH_CATEGORY_COUNTS_H

#include "opensearch/cluster_search.h"

/* Of a prepared search whose query has a census. Fails as cluster_search_run. */
status category_counts_run(cluster_search *within, error *err);

#endif
