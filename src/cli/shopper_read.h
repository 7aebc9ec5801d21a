/* Runs a read as a shopper would, and prints its answer. */
#ifndef AISLE_CLI_SHOPPER_READ_H
#define AISLE_CLI_SHOPPER_READ_H

#include "cli/command.h"
#include "search/service.h"

typedef status (*answer_maker)(buffer *out, search_service *service, const read_request *request,
                               error *err);
typedef void (*page_writer)(buffer *out, json_object *answer, json_object *parameters,
                            size_t columns);

/* The command's flags are the parameters. */
exit_status shopper_read_run(const invocation *call, answer_maker make_answer,
                             page_writer write_page);

#endif
