/* What a group has in a column of the results, as text. */
#ifndef AISLE_ANALYTICS_RESULT_CELLS_H
#define AISLE_ANALYTICS_RESULT_CELLS_H

#include "analytics/aggregate_request.h"

/* Appends nothing where there is no value. */
void result_cell_write(buffer *out, const aggregate_request *request, const result_column *column,
                       const aggregate_group *group);

/* Whether JSON has it as a number. Everything else is a string, so that no digit is lost. */
static inline bool result_column_is_count(const result_column *column)
{
    return column->kind == RESULT_COUNT || column->kind == RESULT_DISTINCT ||
           column->kind == RESULT_PASSED;
}

#endif
