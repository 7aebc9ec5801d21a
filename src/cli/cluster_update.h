/* What commands do about a catalog's cluster, once they have done their own work. */
#ifndef AISLE_CLI_CLUSTER_UPDATE_H
#define AISLE_CLI_CLUSTER_UPDATE_H

#include "cli/command.h"

/* If the command changes what is served, waits until the cluster has that, or says why it has not
 * and what will happen. It gives the exit status that the command then has. */
exit_status cluster_update_after(const invocation *call, exit_status outcome);

/* The lines of `status`, from what published_state_report gives. `report` may be NULL. */
void cluster_update_write_status(buffer *page, json_object *report);

#endif
