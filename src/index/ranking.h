/* Counts the hits and keeps the best of them. Within a segment every comparison is of integers;
 * sources and ids are read only to break a tie between segments. */
#ifndef AISLE_INDEX_RANKING_H
#define AISLE_INDEX_RANKING_H

#include "index/sort_keys.h"

typedef struct ranking ranking;

status ranking_new(ranking **out, search *self, error *err);

bool ranking_needs_scores(const ranking *best);

/* Whether ranking_count is all that the segment being searched needs. */
bool ranking_only_counts(const ranking *best);

/* The score that a hit needs, if the order is by score and there are enough. */
bool ranking_score_bar(float *out, const ranking *best);

bool ranking_is_by_price(const ranking *best);

/* These three take matches of the segment being searched. The second takes out some whose price
 * cannot be among the best, and is false if it leaves none. The third needs all of `split`, which
 * is NULL or those of split products. */
void ranking_count(ranking *best, const match_list *matches);
bool ranking_narrow(uint64_t *bits, const ranking *best);
void ranking_add(ranking *best, const match_list *matches, const match_list *split,
                 const float *scores);

/* Sets the total, the number of hits and the position, and returns those hits. Frees what is not
 * in the search's arena. */
const candidate *ranking_finish(engine_result *out, ranking *best);

#endif
