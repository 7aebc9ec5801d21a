/* Reads the values of one row of a table of fixed prices. */
#ifndef AISLE_RELEASE_FIXED_ROW_H
#define AISLE_RELEASE_FIXED_ROW_H

#include "feed/named_columns.h"
#include "release/fixed_table.h"

typedef enum fixed_column {
    FIXED_CHANNEL,
    FIXED_SOURCE,
    FIXED_ID,
    FIXED_PRICE,
    FIXED_CURRENCY,
    FIXED_STARTS,
    FIXED_ENDS,
    FIXED_DISCOUNTABLE,
} fixed_column;

typedef struct fixed_reader {
    fixed_table *table;
    named_header header;
    csv_reader csv;
    const channel *last_channel;
    VECTOR(uint64_t) lines; /* of the rows */
    buffer key;
    bool suggests; /* the nearest channel for an unknown one, which is slow */
    bool is_surveyed;
    bool is_shown[NOTATION_COUNT];
} fixed_reader;

/* The row that reader->csv has just read. */
status fixed_row_read(fixed_price *out, fixed_reader *reader, error *err);

#endif
