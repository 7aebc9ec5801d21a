/* Reads CSV whose lines end with LF. Well-formed text reads as in RFC 4180. Otherwise no character
 * is lost and no row swallows the next: a quote counts only if it opens a cell and its partner ends
 * that cell, so `27"` and `"Best" TV` stay as they are. */
#ifndef AISLE_FEED_CSV_H
#define AISLE_FEED_CSV_H

#include "base/arena.h"
#include "base/memory.h"

/* How a quote is written inside quotes. A cell that is whole only the other way is read so. */
typedef enum csv_quoting {
    CSV_DOUBLED,
    CSV_BACKSLASH, /* as Spark does, which then doubles a backslash too */
    CSV_NO_QUOTES, /* they are text like any other */
} csv_quoting;

typedef struct csv_reader {
    slice text;
    char separator;
    size_t at;
    uint64_t line;       /* counted on from its first value */
    arena *pool;         /* for cells with doubled quotes */
    VECTOR(slice) cells; /* of the last row; the owner frees the items */
    csv_quoting quoting;
} csv_reader;

/* False at the end of the text. */
bool csv_read_row(csv_reader *reader);

/* The length of the whole rows at the start of the text. If `is_complete`, the last needs no line
 * end, and a shorter length means that a quote in the next row is never closed. */
size_t csv_measure_rows(slice text, char separator, csv_quoting quoting, bool is_complete);

/* The way in which more of the reader's quoted cells are whole, or else `usual`. */
csv_quoting csv_find_quoting(const csv_reader *reader, csv_quoting usual);

#endif
