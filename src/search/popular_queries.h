/* What shoppers often search for, ready to be matched as they type. It never changes, and knows
 * nothing of where the queries and their weights came from. */
#ifndef AISLE_SEARCH_POPULAR_QUERIES_H
#define AISLE_SEARCH_POPULAR_QUERIES_H

#include "base/json.h"
#include "query/name_index.h"

typedef struct popular_query {
    slice text;
    double weight;
} popular_query;

typedef struct popular_queries popular_queries;

/* The texts are copied. Those that differ only in case are one, with the sum of their weights. The
 * caller frees the result. */
popular_queries *popular_queries_new(const popular_query *items, size_t count,
                                     const char *language_code);
void popular_queries_free(popular_queries *self);

/* The same from the setting `search.popular_queries`, which may be NULL. */
status popular_queries_compile(popular_queries **out, json_object *listed,
                               const char *language_code, error *err);

/* The heaviest first. */
slice_list popular_queries_match(const popular_queries *self, const name_query *query, size_t most,
                                 arena *pool);

lexicon_list popular_queries_lexicons(const popular_queries *self);

#endif
