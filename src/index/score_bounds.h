/* Tells which matches cannot score as much as the hits that are already found, so that they are
 * counted but not scored. It follows scoring.h, with all that is unknown taken at its best. */
#ifndef AISLE_INDEX_SCORE_BOUNDS_H
#define AISLE_INDEX_SCORE_BOUNDS_H

#include "index/found_words.h"
#include "index/impact_worth.h"

typedef struct score_bounds score_bounds;

/* It lives in the search's arena, and borrows the rest. */
score_bounds *score_bounds_new(search *self, const found_word *words, const impact_worth *worth,
                               const tally_scale *scale);

/* Asks for what the survey of a segment is soon to read. */
void score_bounds_prefetch(const score_bounds *bounds, const search *self, size_t part);

/* The most that an offer of the segment being searched can score. It comes before the rest. */
float score_bounds_survey(score_bounds *bounds, const search *self);

/* These take offers out of `bits`, but none that scores `bar` or more, and say whether any is
 * left. The first goes by the length of their titles, and the slower second by their impacts. */
bool score_bounds_keep_short(uint64_t *bits, const score_bounds *bounds, search *self, float bar);
bool score_bounds_keep_strong(uint64_t *bits, const score_bounds *bounds, search *self, float bar);

/* Keeps those that are likely to score the most, with no promise. */
void score_bounds_keep_best(uint64_t *bits, const score_bounds *bounds, search *self);

#endif
