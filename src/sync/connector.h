/* A kind of live source: one value of a source's `type`. */
#ifndef AISLE_SYNC_CONNECTOR_H
#define AISLE_SYNC_CONNECTOR_H

#include "base/json_check.h"
#include "sync/live_run.h"

typedef struct connector {
    const char *type;
    const json_rule *members; /* its own settings */

    /* Unless NULL, checks what the members cannot. `${VAR}` is not expanded. */
    status (*check)(json_object *settings, error *err);

    /* Runs until it is told to stop. After a failure it is called again, with back-off. */
    status (*follow)(live_run *run, error *err);

    /* Unless NULL, gathers the changes of a dead letter that is tried again. */
    status (*replay)(live_run *run, slice place, slice message, error *err);

    /* Unless NULL, lets go of what the upstream holds for a source that is removed. */
    status (*retire)(live_run *run, error *err);

    /* Unless NULL, why this build cannot run it. */
    const char *missing;
} connector;

#endif
