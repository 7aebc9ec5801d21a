/* Tells what became of each source in a report of import_run. */
#ifndef AISLE_CLI_IMPORT_SUMMARY_H
#define AISLE_CLI_IMPORT_SUMMARY_H

#include "cli/command.h"
#include "model/item_noun.h"

/* Prints the warnings, failures and reasons for holds on standard error, and gives the exit status
 * that they call for. */
exit_status import_summary_warn(json_object *report, item_noun noun);

/* A table of the sources, or nothing if there are none. */
void import_summary_write_table(buffer *out, json_object *report, item_noun noun);

/* The warnings and then the result, as JSON if that is wanted, or else the failure. `start` is
 * from clock_microseconds. Puts the report. */
exit_status import_summary_print(const invocation *call, status outcome, json_object *report,
                                 int64_t start, const error *err);

#endif
