/* The setting `search.synonyms`: what else a word or a phrase of a query finds. */
#ifndef AISLE_SEARCH_SYNONYMS_H
#define AISLE_SEARCH_SYNONYMS_H

#include "base/json.h"
#include "search/query_words.h"

/* Starts as {0}. */
typedef struct synonyms {
    string_table phrases;              /* each one's terms, with a space after each */
    VECTOR(struct synonym *) meanings; /* beside those */
    size_t most_words;
} synonyms;

/* `listed` may be NULL. *out borrows from `pool`, and is freed whatever comes of it. */
status synonyms_compile(synonyms *out, json_object *listed, analyzer *reader, arena *pool,
                        error *err);
void synonyms_free(synonyms *self);

/* Gives each word of a phrase that has synonyms the choice of those. */
void synonyms_apply(query_words *words, const synonyms *self, float weight, arena *pool);

#endif
