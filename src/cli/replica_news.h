/* Sends replicas the keys and pages that a command has changed, since no server may
 * be running to do so. */
#ifndef AISLE_CLI_REPLICA_NEWS_H
#define AISLE_CLI_REPLICA_NEWS_H

#include "cli/command.h"

/* After the command has run. Gives its outcome, or EXIT_FAILED if some replicas lack the change. */
exit_status replica_news_send(const invocation *call, exit_status outcome);

#endif
