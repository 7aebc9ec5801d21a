/* Searches a facet's values, for /facets and for the brands and categories of /suggest. */
#ifndef AISLE_SEARCH_FACET_SEARCH_H
#define AISLE_SEARCH_FACET_SEARCH_H

#include "search/search_request.h"

/* Values with their counts, and what found them. */
typedef struct found_values {
    facet_value *items;
    size_t count;
    name_query query;
} found_values;

typedef struct facet_answer {
    search_request request; /* as the search left it */
    found_values values;
    bool is_corrected;
} facet_answer;

/* Finds the field's values that `typed` matches, among the offers that the request finds. The
 * reading has its channel. *out borrows `which`. */
status facet_search_run(facet_answer *out, reading *within, const search_request *request,
                        const field *which, slice typed, error *err);

/* Refuses more text than `q` may have, and blames the parameter. */
status typed_text_check(reading *within, const char *parameter, slice text, error *err);

/* Lets the query have typos of the field's words. False if that changes nothing. */
bool facet_query_loosen(name_query *query, reading *within, field which, int edits);

/* An array of {"value", "count", "highlight"}. */
void found_values_write(buffer *out, const found_values *found, arena *pool);

#endif
