/* Who in a segment has a term. Variants share most of their words, so a term that all the offers of
 * a run have, with one impact, is posted once for the run. The rest are posted by offer,
 * and so is all of a term that many variants differ in. */
#ifndef AISLE_INDEX_TERM_HOLDERS_H
#define AISLE_INDEX_TERM_HOLDERS_H

#include "index/generation.h"

/* An offer that is in both has the higher of the two impacts. A stored term has none such. */
typedef struct term_holders {
    holders runs;
    holders offers;
} term_holders;

static inline bool term_is_held(const term_holders *found)
{
    return found->runs.count + found->offers.count > 0;
}

/* Those that are posted, so without the ids of id_terms.h. */
term_holders segment_term(const segment *self, slice term);
term_holders segment_term_at(const segment *self, uint32_t number);

/* As dictionary_prefetch, for a term that is soon to be found or counted. */
void segment_prefetch_term(const segment *self, uint64_t hash, int step);

/* Every offer of those runs. */
void segment_spread_runs(uint64_t *out, const segment *self, const uint64_t *runs);

/* Sets the bit of each offer that has the term. */
void term_holders_add_to(uint64_t *bits, const segment *self, const term_holders *found);

/* How many of the offers in `among`, which NULL stands for all, have the term. */
size_t segment_count_term(const segment *self, slice term, const uint64_t *among);

/* The same among its live offers, but quicker. */
size_t part_count_term(const generation_part *part, slice term);

#endif
