/* Prints an answer that has "columns" and "rows", as --format and --json ask. */
#ifndef AISLE_CLI_ROWS_PAGE_H
#define AISLE_CLI_ROWS_PAGE_H

#include "cli/command.h"
#include "events/event_service.h"

/* `subject` is the one that rows_page_run was given. */
typedef status (*rows_source)(buffer *out, event_service *service, const read_request *request,
                              slice subject, error *err);

/* The call's other flags are the request's parameters. Warnings go to standard error. */
exit_status rows_page_run(const invocation *call, rows_source write_rows, slice subject);

#endif
