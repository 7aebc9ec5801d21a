/* Applies live changes to a generation, in memory. A patch changes a page. A put deletes the old
 * offer and goes into a delta; small deltas are merged as they come. */
#ifndef AISLE_INDEX_GENERATION_ADVANCE_H
#define AISLE_INDEX_GENERATION_ADVANCE_H

#include "feed/stored_offers.h"
#include "index/delta_words.h"
#include "index/generation.h"

typedef struct index_step {
    const stored_offers *offers;
    const change_node *after; /* the last change of the tail that the earlier one has, or NULL */
    int64_t position;
    delta_words *words; /* NULL until a step has needed them; the caller frees them */
} index_step;

/* Sets the step's `after` to its last change. The caller closes *out whatever comes of it. */
status generation_advance(generation *out, const generation *earlier, index_step *step, error *err);

#endif
