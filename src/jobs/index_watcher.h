/* Rebuilds a catalog's index if it is damaged when a server starts, or if its files are removed or
 * written to later. */
#ifndef AISLE_JOBS_INDEX_WATCHER_H
#define AISLE_JOBS_INDEX_WATCHER_H

#include "base/status.h"

typedef struct index_watcher index_watcher;

/* It borrows `data_folder`. The caller stops *out, which is NULL after a failure. */
status index_watcher_start(index_watcher **out, const char *data_folder,
                           void (*log)(const char *message), error *err);

/* Waits for a rebuild that is under way. */
void index_watcher_stop(index_watcher *self);

#endif
