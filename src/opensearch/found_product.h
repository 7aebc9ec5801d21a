/* A product that the cluster found, with its offers tested as the cluster tests them. */
#ifndef AISLE_OPENSEARCH_FOUND_PRODUCT_H
#define AISLE_OPENSEARCH_FOUND_PRODUCT_H

#include "opensearch/cluster_search.h"
#include "opensearch/document.h"

typedef struct found_offer {
    const struct found_product *product;
    document_offer stored;
    offer seen; /* with its score in its popularity, and the stock of the search's store */
    bool matches;
    float points; /* if it matches, and the search has scores */
} found_offer;

/* It lives in the search's pool. */
typedef struct found_product {
    product_key key;
    found_offer *offers;
    size_t count;
    size_t match_count;
} found_product;

/* The members of a part that asks for so many. */
#define FOUND_PRODUCTS_DSL "'size':$z,'stored_fields':['" DOCUMENT_PACKED "']"

/* From an item of `hits.hits`. No offer matches as yet. */
status found_product_read(found_product **out, cluster_search *self, const reply *hit, error *err);

/* Finds which offers match the search that found it, and their points. `points` is NULL, or what
 * the cluster gave the product. */
void found_product_judge(found_product *product, cluster_search *self, const float *points);

bool found_offer_passes(cluster_search *self, const found_offer *tested, const filter *node);

/* To its nearest place. Infinite if it has none. */
double found_offer_distance(cluster_search *self, const found_offer *placed, field which,
                            geo_point origin);

offer_terms found_offer_read_words(cluster_search *self, const found_offer *item);

/* For the offer whose words were read last: a bit for each term_place that it has the choice in. */
unsigned found_offer_places(cluster_search *self, const found_offer *item,
                            const text_choice *choice, offer_terms read);

#endif
