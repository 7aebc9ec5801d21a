/* A query's words as queries of nested offers, which find and do not score. */
#ifndef AISLE_OPENSEARCH_WORDS_JSON_H
#define AISLE_OPENSEARCH_WORDS_JSON_H

#include "opensearch/cluster_search.h"

/* Writes the offers that have the words, as items of a list that all have to hold. */
void words_json_write(buffer *out, cluster_search *self);

/* Writes one query: the offers that have the choice in that place or, for PLACE_DESCRIPTION,
 * anywhere. Several terms are where the last of them is. */
void words_json_write_choice(buffer *out, cluster_search *self, const text_choice *choice,
                             term_place place);

#endif
