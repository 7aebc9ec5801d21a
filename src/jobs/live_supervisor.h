/* Follows the live sources of every catalog of a data folder, as their settings come and go. Of
 * several servers on one folder, one follows each source, and another takes over when it ends. */
#ifndef AISLE_JOBS_LIVE_SUPERVISOR_H
#define AISLE_JOBS_LIVE_SUPERVISOR_H

#include "jobs/scheduler.h"
#include "sync/change_writer.h"

typedef struct live_supervisor live_supervisor;

/* The folder need not exist yet. Its name and the writers must outlive *out. */
status live_supervisor_start(live_supervisor **out, const char *data_folder,
                             change_writers *writers, scheduler_log log, error *err);

/* Returns within a second. False if a connector is stuck, as in looking up a host. The caller must
 * then leave the writers alone and end the process with _exit, which loses nothing. */
bool live_supervisor_stop(live_supervisor *self);

#endif
