/* Reads amounts and sizes as people write them: `500ml`, `1,5 l`, `1-1/2 in.`, `4x8`, `27"`. Each
 * gets one spelling, and metric units one scale, so that `0,5 l` is `500 ml`. */
#ifndef AISLE_TEXT_MEASURE_H
#define AISLE_TEXT_MEASURE_H

#include "base/string_table.h"
#include "text/numeral.h"

enum { MEASURE_MAX_SIDES = 4, MEASURE_MAX_BYTES = 40 };

typedef struct measure_side {
    slice typed;
    slice typed_unit; /* empty if it has none, or takes the last side's */
    numeral number;
    char quantity[MEASURE_MAX_BYTES]; /* the number with its unit, or empty */
    bool in_thousands;                /* it was typed with a `k` */
    const struct unit *unit;
} measure_side;

typedef struct measure {
    measure_side sides[MEASURE_MAX_SIDES];
    size_t count;
    size_t length; /* of the text that it took */
} measure;

typedef struct measure_reader {
    char decimal_mark; /* the language's, which settles what `1,500` is */
    string_table spellings;
    VECTOR(uint8_t) units; /* beside those */
} measure_reader;

void measure_reader_open(measure_reader *out, const char *language_code);
void measure_reader_close(measure_reader *self);

/* False unless the text starts with a measure or a number that ends where a word does. */
bool measure_read(measure *out, const measure_reader *self, slice text);

#endif
