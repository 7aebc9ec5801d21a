#ifndef AISLE_CLI_EVALUATION_PAGE_H
#define AISLE_CLI_EVALUATION_PAGE_H

#include "base/json.h"

/* The report of evaluation_run, for a person. */
void evaluation_page_write(buffer *out, json_object *report);

#endif
