/* Adds to a search's total and facets, exactly, the offers that are there only for being pinned. */
#ifndef AISLE_SEARCH_PIN_COUNTS_H
#define AISLE_SEARCH_PIN_COUNTS_H

#include "search/reading.h"

/* All three have the same facets and ask for no hits. */
typedef struct count_change {
    const engine_query *whole;   /* that was counted */
    const engine_query *without; /* its part in a few products */
    const engine_query *with;    /* that part and more of the same products */
} count_change;

status pin_counts_add(engine_result *counts, reading *within, const count_change *change,
                      error *err);

#endif
