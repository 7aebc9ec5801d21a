/* The little that Aisle knows of each language beyond its stemmer. It lists no product words:
 * those are the catalog's to teach. */
#ifndef AISLE_TEXT_GRAMMAR_H
#define AISLE_TEXT_GRAMMAR_H

#include "base/string_table.h"

typedef enum word_class {
    WORD_PLAIN,
    WORD_COLOUR, /* or another word that may follow the noun, such as `kit` */
    WORD_CODE,   /* it has a digit, and no unit */
    WORD_MEASURE,
    WORD_FILLER, /* this and the next two are the function words */
    WORD_AND,
    WORD_FOR, /* what follows is what the product goes with, and not what it is */
} word_class;

static inline bool word_class_is_function(word_class kind)
{
    return kind >= WORD_FILLER;
}

typedef struct language_habits {
    bool head_first;   /* a noun comes before the words that narrow it */
    bool compounds;    /* nouns are written together */
    bool overstems;    /* the stemmer joins words that have nothing in common */
    bool dotless_i;    /* `I` is the capital of `ı` */
    bool umlauts_as_e; /* `ä` may be typed `ae` */
    bool simplifies_han;
} language_habits;

typedef struct grammar {
    language_habits habits;
    const char *stemmer; /* Snowball's name for it */
    bool is_english;
    string_table words;
    VECTOR(uint8_t) classes; /* beside those */
} grammar;

/* *out may borrow the code. */
void grammar_open(grammar *out, const char *language_code);
void grammar_close(grammar *self);

/* Of a word without digits, folded but with its marks. */
word_class grammar_classify(const grammar *self, slice form);

/* Snowball's stem, which is not empty, or a better one. */
slice grammar_mend_stem(const grammar *self, slice stem);

/* Empty unless the word is one that Snowball takes for another. */
slice grammar_own_stem(const grammar *self, slice plain);

/* From one up. NULL past the last that is known. */
const char *grammar_number_word(const grammar *self, size_t number);

/* In digits. NULL unless the word is the name of one. */
const char *grammar_fraction(const grammar *self, slice plain);

#endif
