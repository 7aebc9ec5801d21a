/* Weighs the candidates for a word's place against the query's other words. */
#ifndef AISLE_SEARCH_WORD_CONTEST_H
#define AISLE_SEARCH_WORD_CONTEST_H

#include "search/respelling.h"

/* How much a candidate has to show. */
typedef enum proof {
    PROOF_NONE,           /* some offer has it */
    PROOF_COMPANY,        /* along with a neighbour, if it has one that is known */
    PROOF_TITLE,          /* in the title of its best hit */
    PROOF_TITLE_WITH_ALL, /* and the other words are there too */
} proof;

typedef struct word_contest {
    reading *within;
    const query_words *words;
    const query_word *typed;
    slice replaced;
    text_query others;     /* its last word is the candidate */
    text_query neighbours; /* likewise; one of the others is enough */
    respelling best;
    error *err;
    status result;
} word_contest;

/* For the place of `count` words from `at`. */
word_contest word_contest_open(reading *within, const query_words *words, size_t at, size_t count,
                               error *err);

/* `likelihood` is one for a typo in the middle of a word. */
void word_contest_enter(word_contest *self, slice text, const char *reason, double likelihood,
                        proof needed);

/* Enters the candidates for a word with a digit. */
void word_contest_enter_codes(word_contest *self);

#endif
