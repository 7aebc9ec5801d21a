/* Finds what a word that finds too little was meant to be: a word within a typo or two of it, two
 * that ran together, or the start of one. Of those, the one that most offers have along with the
 * query's other words wins. */
#ifndef AISLE_SEARCH_RESPELLING_H
#define AISLE_SEARCH_RESPELLING_H

#include "search/query_text.h"

/* What is left of the score of a corrected match, where there are exact ones too. */
#define CORRECTED 0.01F

#define HOW_TYPO "typo"
#define HOW_FEWER_WORDS "fewer_words"

typedef struct respelling {
    slice text;     /* empty if there is none */
    slice replaced; /* of the query's text; it may take in a neighbour */
    const char *reason;
    uint64_t hits;  /* with the other words */
    uint64_t alone; /* without them */
    double merit;
} respelling;

/* Of the word at `at`. Other words that no offer has are left out of account. */
status respelling_find(respelling *out, reading *within, const query_words *words, size_t at,
                       bool is_prefix, error *err);

/* The words' text with the change made. */
slice respelling_apply(const query_words *words, const respelling *change, arena *pool);

#endif
