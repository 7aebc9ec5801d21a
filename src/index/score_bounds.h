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

/* Takes offers of the segment being searched out of `bits`, but none that scores `bar` or more.
 * False if it did not try. */
bool score_bounds_narrow(uint64_t *bits, score_bounds *bounds, search *self, float bar);

#endif
