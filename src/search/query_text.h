/* Turns a query's text into what an engine is asked, with all that the catalog and its settings
 * add to each word. */
#ifndef AISLE_SEARCH_QUERY_TEXT_H
#define AISLE_SEARCH_QUERY_TEXT_H

#include "search/query_words.h"
#include "search/reading.h"

/* What is left of a score for each word that an offer lacks, where none has them all. */
#define MISSING_WORD 0.7F

typedef struct text_options {
    bool any;       /* one word is enough */
    bool is_prefix; /* the last word may be unfinished */
    bool may_relax;
    bool keeps_words; /* relaxing may correct them, but drops none */
} text_options;

/* *out lives in the reading's arena. An error blames `q`. */
status query_text_read(query_words *out, reading *within, slice text, text_options options,
                       error *err);

/* For the words as they now stand. */
text_query query_text_ask(const reading *within, const query_words *words);

/* How many hits the words have on the channel, whatever the shopper's filter. */
status query_text_count(uint64_t *out, reading *within, const text_query *asked, bool by_product,
                        error *err);

/* What the best hit has of each word. *out is NULL if there is no hit. */
status query_text_best(const word_explanation **out, reading *within, const text_query *asked,
                       error *err);

/* The terms that are typed as `text`, as a choice. */
text_choice query_text_choice(reading *within, slice text, float weight, const char *how);

#endif
