/* Finds the header of a table whose columns are known by name, whatever its separator and the
 * titles above it. */
#ifndef AISLE_FEED_NAMED_COLUMNS_H
#define AISLE_FEED_NAMED_COLUMNS_H

#include "base/json.h"
#include "feed/csv.h"
#include "feed/dialect.h"

enum { NAMED_COLUMNS_MOST = 8 };

typedef struct named_column {
    pattern_list names; /* the preferred first; NULL ends a list of columns */
    bool is_required;
} named_column;

typedef struct named_header {
    char separator;
    size_t end; /* where the rows start */
    uint64_t next_line;
    size_t width;
    size_t positions[NAMED_COLUMNS_MOST]; /* SIZE_MAX for one that is absent */
} named_header;

/* The first row that has all the required columns. Unless it is NULL, the array `ignored` gets the
 * names of those that mean nothing. */
bool named_header_find(named_header *out, json_object *ignored, slice text,
                       const named_column *columns);

/* Trimmed. Empty if the column is absent, or the reader's row stops before it. */
slice named_cell(const csv_reader *reader, const named_header *header, size_t column_number);

/* Whether the reader's row is empty or a comment. */
bool named_row_is_blank(const csv_reader *reader, slice written);

/* Refuses a row with something in more cells than the header has. */
status named_row_check_width(const csv_reader *reader, const named_header *header, error *err);

#endif
