/* Puts the commands that change something in the audit log. */
#ifndef AISLE_CLI_AUDIT_TRAIL_H
#define AISLE_CLI_AUDIT_TRAIL_H

#include "cli/command.h"

/* Once the command has ended. It warns if the log cannot be written. */
void audit_trail_record(const invocation *call, exit_status outcome);

#endif
