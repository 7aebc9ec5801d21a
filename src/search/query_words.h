/* The words of a query, a rule or a synonym, as its text alone gives them. */
#ifndef AISLE_SEARCH_QUERY_WORDS_H
#define AISLE_SEARCH_QUERY_WORDS_H

#include "base/arena.h"
#include "query/text_query.h"
#include "text/analyzer.h"

/* A code with punctuation in it is one word, so that it is never found or dropped by halves. */
typedef struct query_word {
    text_word asked;
    slice_list terms; /* as typed; only a code has several */
    slice plain;      /* of a word without digits */
    slice number;     /* of a measure, without its unit or its other sides */
    word_class kind;
    uint64_t offers; /* roughly how many have it, once that has been looked up */
} query_word;

typedef struct query_words {
    slice text;
    query_word *items;
    size_t count;
    slice_list hints; /* terms that are not needed, but speak for an offer that has them */
} query_words;

/* It lives in `pool`, and borrows the text. */
query_words query_words_read(analyzer *reader, slice text, arena *pool);

/* Every word's terms, in order. */
slice_list query_words_terms(const query_words *words, arena *pool);

/* The choice's terms are in `pool` already. One that the word has is not added again. */
void query_word_add(query_word *word, text_choice choice, arena *pool);

/* A choice of one term, which is copied. */
text_choice choice_of_term(choice_kind kind, slice term, float weight, const char *how,
                           arena *pool);

/* Adds the choice of the GTIN that the digits are, however padded, if they are one. */
void query_word_add_gtin(query_word *word, slice digits, arena *pool);

#endif
