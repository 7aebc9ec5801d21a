/* Prints an answer that has "columns" and "rows", as --format and --json ask. */
#ifndef AISLE_CLI_ROWS_PAGE_H
#define AISLE_CLI_ROWS_PAGE_H

#include "cli/command.h"

typedef enum rows_format { ROWS_TABLE, ROWS_JSON, ROWS_CSV } rows_format;

/* It takes the flag out of the call's. */
status rows_format_take(rows_format *out, const invocation *call, error *err);

/* Warnings go to standard error. */
status rows_page_print(slice answer_json, rows_format format, error *err);

#endif
