/* Each offer's place in a field's order, for a field with at most one value an offer. Facets read
 * this and not the segments' columns: it needs no translation, is often half their size, and lies
 * in large pages, where scattered reads cost far less. */
#ifndef AISLE_INDEX_PLACE_COLUMN_H
#define AISLE_INDEX_PLACE_COLUMN_H

#include "index/search.h"

typedef struct tally {
    uint32_t count;
    uint32_t latest; /* the offer or run that was last counted, so that none counts twice */
} tally;

static inline void tally_once(tally *counted, uint32_t unit)
{
    counted->count += counted->latest != unit;
    counted->latest = unit;
}

/* Gives each of the order's dense columns its `narrow` or `wide` places, if they fit and it has
 * none. */
void place_columns_make(field_order *order, const generation *index);

/* Counts the matches, or with `first_run` their runs, which are numbered from that. Zero counts
 * offers. `tallies` has one for each place. */
void place_column_count(tally *tallies, const field_order *order, const ordered_column *of_part,
                        const match_list *matches, uint32_t first_run);

#endif
