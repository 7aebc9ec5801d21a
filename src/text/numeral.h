/* Reads a number as people write it: `1,500`, `.065`, `1-1/2`, `1½`. */
#ifndef AISLE_TEXT_NUMERAL_H
#define AISLE_TEXT_NUMERAL_H

#include "base/slice.h"

enum { NUMERAL_MAX_BYTES = 40 };

typedef struct numeral {
    char digits[NUMERAL_MAX_BYTES]; /* with a decimal point, and no other mark */
    size_t length;                  /* of the text that it took */
    uint8_t spare_zeros;            /* that were left off its decimals */
    bool may_be_two;                /* `40 3/4` */
} numeral;

/* False unless the text starts with one. `decimal_mark` settles what `1,500` is. */
bool numeral_read(numeral *out, slice text, char decimal_mark);

/* The bytes of the `¾` or the like that the text starts with, or zero. */
size_t numeral_fraction_sign(slice text);

/* Whether a word, which is not empty, is worth reading as one. */
static inline bool numeral_may_start(slice word)
{
    return ascii_is_digit(word.data[0]) ||
           ((signed char)word.data[0] < 0 && numeral_fraction_sign(word) > 0);
}

/* Zero past the end. */
static inline char byte_at(slice text, size_t at)
{
    return (char)(at < text.length ? text.data[at] : '\0');
}

#endif
