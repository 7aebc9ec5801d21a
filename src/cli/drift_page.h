/* The report of a reconciliation, for a person. */
#ifndef AISLE_CLI_DRIFT_PAGE_H
#define AISLE_CLI_DRIFT_PAGE_H

#include "base/json.h"

void drift_write(buffer *out, json_object *report);

/* The same after a blank line, with its time. Nothing for NULL, or a load that is under way. */
void drift_write_last(buffer *out, json_object *report);

#endif
