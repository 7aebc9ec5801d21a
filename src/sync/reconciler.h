/* Runs a source's loads and scheduled reconciliations, on a thread beside the one that follows it.
 */
#ifndef AISLE_SYNC_RECONCILER_H
#define AISLE_SYNC_RECONCILER_H

#include "sync/live_run.h"

typedef struct reconciler reconciler;

/* The caller closes *out, which is NULL after a failure. That stops what is running. */
status reconciler_open(reconciler **out, live_run *run, error *err);
void reconciler_close(reconciler *self);

/* A load is due until one that began under this name has been completed.
 * It fails if the thread has, unless that also failed the time before. */
status reconciler_tend(reconciler *self, const char *load, error *err);

/* Whether the setting `reconcile` says that there is no schedule. */
bool reconciler_is_off(json_object *setting);

#endif
