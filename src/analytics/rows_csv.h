/* An answer that has "columns" and "rows", as CSV for a spreadsheet. */
#ifndef AISLE_ANALYTICS_ROWS_CSV_H
#define AISLE_ANALYTICS_ROWS_CSV_H

#include "base/json.h"

void rows_write_csv(buffer *out, json_object *answer);

/* What a row has in the column at that place. Empty for `null`. */
slice rows_cell(json_object *row, json_object *columns, size_t place);

#endif
