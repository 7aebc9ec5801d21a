/* Counts a facet's values that the query's `facet_values` matches, exactly. */
#ifndef AISLE_INDEX_VALUE_SEARCH_H
#define AISLE_INDEX_VALUE_SEARCH_H

#include "index/search.h"

typedef struct value_search value_search;

/* It lives in the search's arena. */
value_search *value_search_new(search *self, const field_order *order);

/* Takes the matches of the segment being searched. */
void value_search_add(value_search *sought, const search *self, const uint64_t *matches);

facet_result value_search_finish(value_search *sought);

#endif
