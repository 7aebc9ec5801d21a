/* From keywords, which are folded, to values as the catalog most often spells them. A primary knows
 * that. A replica asks the cluster for some products with each, and remembers for a while. */
#ifndef AISLE_OPENSEARCH_SPELLINGS_H
#define AISLE_OPENSEARCH_SPELLINGS_H

#include "opensearch/cluster_search.h"

typedef struct spelling_request {
    field which;
    slice *value; /* a keyword, which its spelling replaces */
} spelling_request;

typedef VECTOR(spelling_request) spelling_requests;

/* Frees the list. The search has no part waiting to be sent. */
status spellings_find(spelling_requests *asked, cluster_search *within, error *err);

#endif
