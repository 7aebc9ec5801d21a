/* Tells what a name is the name of. In `Kettle Lid for Teapots`, the lid is the thing, the kettle
 * only narrows it, and teapots are what it goes with. Titles, categories and queries are read
 * alike, from word order and punctuation alone. */
#ifndef AISLE_TEXT_PHRASES_H
#define AISLE_TEXT_PHRASES_H

#include "text/grammar.h"

typedef enum word_role {
    ROLE_COMPANION = 1,
    ROLE_QUALIFIER,
    ROLE_THING,
} word_role;

typedef struct phrase_word {
    slice typed; /* all of one text, and in its order */
    word_class kind;
    bool is_brand;
    uint32_t position; /* the caller's own */
    word_role role;
} phrase_word;

/* Sets each word's role. Shoppers' capitals mean nothing, so for a query `heeds_case` is false. */
void phrases_read(phrase_word *words, size_t count, language_habits habits, bool heeds_case);

#endif
