/* A search's total, its facets and its survey's counts. They are a part of their own with no hits,
 * so that the cluster caches them, for every page and order of the same search. */
#ifndef AISLE_OPENSEARCH_SEARCH_COUNTS_H
#define AISLE_OPENSEARCH_SEARCH_COUNTS_H

#include "opensearch/facet_terms.h"

typedef struct counted_facet {
    facet_terms terms;
    slice own;   /* JSON: the terms of the condition that it ignores, or empty */
    bool is_due; /* to be asked for */
    size_t part;
} counted_facet;

/* It lives in the search's pool. */
typedef struct search_counts {
    cluster_search *within;
    slice shared; /* JSON: the offers that bear on the total and on every facet */
    counted_facet *facets;
    size_t part;
    bool has_total;
    bool is_done;
} search_counts;

void search_counts_start(search_counts *out, cluster_search *within);

/* Until it is done: adds parts to the next request, and takes their answers. */
void search_counts_ask(search_counts *self);
void search_counts_take(engine_result *out, search_counts *self, const reply *const *parts);

/* Sets the facets. */
status search_counts_finish(engine_result *out, const search_counts *self, error *err);

#endif
