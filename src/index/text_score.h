/* Scores the offers that match a query's words. */
#ifndef AISLE_INDEX_TEXT_SCORE_H
#define AISLE_INDEX_TEXT_SCORE_H

#include "index/found_words.h"
#include "index/match_list.h"

/* Lives in the search's arena. */
typedef struct text_score text_score;

text_score *text_score_new(search *self, const found_word *words);

/* New ones, which follow these scores. */
struct score_bounds *text_score_bounds(const text_score *text, search *self);

/* One score for each of the offers, borrowed until the next call. Those that are below `bar` are
 * only sure to be so. */
const float *text_score_matches(text_score *text, search *self, match_list *matches, float bar);

/* For a list of one offer. */
score_explanation *text_score_explain(text_score *text, search *self, match_list *one);

#endif
