/* Where the unfinished word of a query starts. */
#ifndef AISLE_SEARCH_OPEN_WORD_H
#define AISLE_SEARCH_OPEN_WORD_H

#include "base/arena.h"
#include "text/analyzer.h"

typedef struct open_word {
    slice head;     /* all that is typed before it */
    slice previous; /* the last word of that, plain */
    slice plain;    /* without punctuation between its pieces; empty after a finished word */
    slice form;     /* if it was typed with marks, else empty */
    slice number;   /* the short one that it starts with, as typed: `1/2` is not `12` */
    slice whole;    /* the head and the word */
    bool is_code;   /* it has digits or punctuation, so no lexicon has it */
    bool is_glued;  /* in a script without spaces, nothing is typed of it yet */
} open_word;

enum { MOST_OPEN_WORDS = 4 };

/* Returns how many readings there are: none for text without words, and several where there are no
 * spaces to tell, the longest first. They live in `pool`. */
size_t open_words_read(open_word out[MOST_OPEN_WORDS], analyzer *reader, slice text, arena *pool);

#endif
