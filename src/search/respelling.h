/* Finds what a misspelt word was meant to be: a word within a typo or two of it, or two words that
 * ran together. Of those, the one that most offers have along with the query's other words wins. */
#ifndef AISLE_SEARCH_RESPELLING_H
#define AISLE_SEARCH_RESPELLING_H

#include "search/query_text.h"

/* What is left of the score of a corrected match, where there are exact ones too. */
#define CORRECTED 0.01F

typedef struct respelling {
    slice text; /* empty if there is none */
    const char *reason;
    uint64_t hits; /* with the other words */
    double merit;
} respelling;

/* Of the word at `at`. Other words that no offer has are left out of account. */
status respelling_find(respelling *out, reading *within, const query_words *words, size_t at,
                       bool is_prefix, error *err);

/* The words' text with one word replaced. */
slice respelling_apply(const query_words *words, size_t at, slice text, arena *pool);

#endif
