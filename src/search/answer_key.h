/* Scores the hits of one query against its judgments. */
#ifndef AISLE_SEARCH_ANSWER_KEY_H
#define AISLE_SEARCH_ANSWER_KEY_H

#include "search/judged_offers.h"

typedef struct measures {
    double ndcg;
    double recall;
    size_t unanswered;
    size_t scored; /* queries with a rating above zero, of which the first two are sums */
} measures;

/* The caller sets the first three, and frees the items of the last. */
typedef struct answer_key {
    judged_offers *offers;
    size_t depth;
    double *gains;       /* by unit; all zero between queries */
    VECTOR(double) best; /* each gain above zero, the highest first */
} answer_key;

/* The rows are all of one query, and are dropped before the next are taken. */
void answer_key_take(answer_key *self, const judgment *rows, size_t count);
void answer_key_drop(answer_key *self, const judgment *rows, size_t count);

measures answer_key_score(answer_key *self, const engine_result *found);

#endif
