/* The faulty lines of a file of JSON Lines. It starts as {0}. */
#ifndef AISLE_BASE_LINE_ERRORS_H
#define AISLE_BASE_LINE_ERRORS_H

#include "base/json.h"

typedef struct line_errors {
    int64_t count;
    json_object *listed; /* NULL before the first; the owner puts it */
} line_errors;

/* In any order. Past a limit they are only counted. */
void line_errors_add(line_errors *self, int64_t line, const char *message);

/* Sets "errors": [{"line", "message"}], by line, and "more_errors" if some are not listed. */
void line_errors_report(json_object *report, const line_errors *self);

#endif
