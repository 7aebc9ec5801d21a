/* Counts one facet exactly, in offers or in products. */
#ifndef AISLE_INDEX_FACET_COUNT_H
#define AISLE_INDEX_FACET_COUNT_H

#include "index/match_list.h"

typedef struct facet_count facet_count;

/* `own` holds the filter's terms on the field, which say whose children a category facet lists. */
facet_count *facet_count_new(search *self, field which, const filter *own);

/* A search within the values takes a segment's matches as a set. False for any other facet, which
 * needs them listed. */
bool facet_count_add_set(facet_count *facet, const search *self, const uint64_t *matches);

/* `split` is NULL, or those of the matches that are in split products. */
void facet_count_add(facet_count *facet, search *self, match_list *matches, match_list *split);

/* Ends the count, and frees what is not in the search's arena. */
facet_result facet_count_finish(facet_count *facet, const search *self);

#endif
