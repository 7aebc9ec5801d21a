/* One facet as aggregations of nested offers, and its values from their answer.
 *
 * Each shard lists only its commonest values, so the answer is held against what any unlisted value
 * could have. Until that settles it, more are asked for. */
#ifndef AISLE_OPENSEARCH_FACET_TERMS_H
#define AISLE_OPENSEARCH_FACET_TERMS_H

#include "opensearch/filter_json.h"

typedef struct facet_terms {
    searched_field of;
    slice_list parents; /* of a category: the keywords whose children it lists. None: the roots */
    slice pattern;      /* that the cluster picks values by, or empty */
    size_t size;        /* of the list to ask for */
    bool is_settled;
    facet_result result; /* with keywords for values */
} facet_terms;

/* `own` has the terms of the condition that the facet ignores. */
void facet_terms_prepare(facet_terms *out, cluster_search *within, field which, const filter *own);

/* Writes the members of an `aggs`. */
void facet_terms_write(buffer *out, const facet_terms *self, cluster_search *within);

/* Takes the bucket that has those. True if it should be asked again, for more. */
bool facet_terms_read(facet_terms *self, cluster_search *within, const reply *bucket);

/* The member of a bucket of offers that lets cluster_count_units count their products. */
#define COUNT_PRODUCTS_DSL "'aggs':{'products':{'reverse_nested':{}}}"

static inline uint64_t cluster_count_units(const cluster_search *within, const reply *bucket)
{
    return (uint64_t)reply_integer(
        reply_at(bucket, within->query->by_product ? "products.doc_count" : "doc_count"));
}

#endif
