/* A survey's titles. Products come in the order of their ids, which is as good as a random one. */
#ifndef AISLE_OPENSEARCH_TITLE_SAMPLE_H
#define AISLE_OPENSEARCH_TITLE_SAMPLE_H

#include "opensearch/cluster_search.h"

/* Adds a part to the next request, and returns its number. */
size_t title_sample_ask(cluster_search *within);
status title_sample_take(slice_list *out, cluster_search *within, const reply *part, error *err);

#endif
