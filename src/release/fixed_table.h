/* Reads a table of fixed prices, as people save it. */
#ifndef AISLE_RELEASE_FIXED_TABLE_H
#define AISLE_RELEASE_FIXED_TABLE_H

#include "base/arena.h"
#include "base/string_table.h"
#include "feed/settings.h"
#include "pricing/rule_book.h"

/* The caller sets the first seven. The rows borrow from the text and the book. */
typedef struct fixed_table {
    const char *name; /* for messages */
    slice text;
    const rule_book *book;
    slice default_channel; /* this and the next may be empty */
    slice default_source;
    notation numbers; /* this and the next are the locale's, or NOTATION_UNKNOWN */
    notation dates;

    VECTOR(fixed_price) rows; /* AMOUNT_NONE deletes */
    string_table keys;        /* of the rows, in their order */
    json_object *ignored_columns;
    arena pool;
} fixed_table;

/* STATUS_INVALID names the first few bad rows. The caller frees the table whatever comes of it. */
status fixed_table_read(fixed_table *table, error *err);
void fixed_table_free(fixed_table *table);

/* Replaces the buffer's contents. */
slice fixed_price_key(buffer *out, const fixed_price *row);
bool fixed_prices_agree(const fixed_price *left, const fixed_price *right);

#endif
