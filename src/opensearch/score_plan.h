/* How a cluster scores an offer, and the same done here.
 *
 * Both have to get the very same number, since the cluster orders products by it, and their offers
 * and cursors are ordered by it here. So a score is kept as its logarithm, in points: every factor
 * is a whole number of them, or a short binary fraction, and they add up without rounding. */
#ifndef AISLE_OPENSEARCH_SCORE_PLAN_H
#define AISLE_OPENSEARCH_SCORE_PLAN_H

#include "index/impact_worth.h"
#include "opensearch/found_product.h"

enum { POINTS_PER_E = 2048 };

typedef struct choice_points {
    int64_t of_place[PLACE_COUNT]; /* never below that of PLACE_DESCRIPTION */
} choice_points;

typedef struct score_plan {
    impact_worth worth;
    choice_points **words; /* by word and choice */
    int64_t *boosts;       /* negative for one that buries: the other offers get those */
    int64_t whole_title;   /* for a title of the typed words and no others, or zero */
    size_t title_words;    /* in such a title */
    double per_popularity; /* points for each level */
    double per_brevity;
    double baseline; /* the points of a score of one */
} score_plan;

/* It lives in the search's pool. */
const score_plan *score_plan_new(cluster_search *self);

/* Writes a query of the offers that `among` finds, whose scores are their points. Unless `least` is
 * NULL, it finds only those with at least so many. */
void score_plan_write(buffer *out, cluster_search *self, slice among, const float *least);

typedef struct best_choice {
    const text_choice *choice; /* NULL if the offer lacks the word */
    term_place place;
    int64_t points;
} best_choice;

/* These four are for the offer whose words were read last. */
best_choice score_plan_choose(cluster_search *self, const found_offer *scored, size_t number,
                              offer_terms read);
bool score_plan_has_whole_title(cluster_search *self, const found_offer *scored, offer_terms read);
float score_plan_points(cluster_search *self, const found_offer *scored, offer_terms read);
score_explanation *score_plan_explain(cluster_search *self, const found_offer *scored,
                                      offer_terms read);

double score_plan_worth(const score_plan *self, term_place place);
double score_plan_popularity(const score_plan *plan, const found_offer *scored); /* in points */
float score_of_points(const score_plan *self, float points);

#endif
