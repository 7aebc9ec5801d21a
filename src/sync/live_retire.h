/* Lets go of what an upstream holds for a source that was removed, such as a replication slot. The
 * removal writes that down, so it is done even if no server ran at the time. */
#ifndef AISLE_SYNC_LIVE_RETIRE_H
#define AISLE_SYNC_LIVE_RETIRE_H

#include "sync/live_open.h"

/* Under the source's lock. After a failure it is still to be done. */
status live_retire(const live_options *options, error *err);

/* Gives up on that. */
status live_retire_forget(catalog *target, const char *source, error *err);

/* For commands: one try for each removed source that no server is looking after. */
void live_retire_all(const catalog_address *address, void (*warn)(const char *message));

#endif
