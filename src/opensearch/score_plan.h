/* How a cluster scores an offer, and the same done here.
 *
 * Both have to get the very same number, since the cluster orders products by it, and their offers
 * and cursors are ordered by it here. So a score is kept as its logarithm, in points: every factor
 * is a whole number of them, or a short binary fraction, and they add up without rounding. */
#ifndef AISLE_OPENSEARCH_SCORE_PLAN_H
#define AISLE_OPENSEARCH_SCORE_PLAN_H

#include "opensearch/found_product.h"

typedef struct score_plan score_plan;

/* It lives in the search's pool. */
const score_plan *score_plan_new(cluster_search *self);

/* Writes a query of the offers that `among` finds, whose scores are their points. Unless `least` is
 * NULL, it finds only those with at least so many. */
void score_plan_write(buffer *out, cluster_search *self, slice among, const float *least);

/* These two are for the offer whose words were read last. */
float score_plan_points(cluster_search *self, const found_offer *scored, offer_terms read);
score_explanation *score_plan_explain(cluster_search *self, const found_offer *scored,
                                      offer_terms read);

float score_of_points(const score_plan *self, float points);

#endif
