#ifndef AISLE_CLI_EVENTS_FILE_H
#define AISLE_CLI_EVENTS_FILE_H

#include "cli/command.h"

/* Loads a file of JSON Lines, or standard input for `-`, and prints what came of it. */
exit_status events_file_load(const invocation *call, const char *path);

#endif
