/* Opens a run for a live source: for the supervisor, or for a command such as `reconcile`. */
#ifndef AISLE_SYNC_LIVE_OPEN_H
#define AISLE_SYNC_LIVE_OPEN_H

#include "release/import.h"
#include "sync/connector.h"

#include <stdatomic.h>

/* What passes between a run and another thread. Starts as {0}. */
typedef struct live_signals {
    atomic_bool is_stopping;
    _Atomic int64_t reported_at; /* in microseconds since 1970 */
    _Atomic int64_t lag_milliseconds;
    _Atomic int64_t waiting;
    _Atomic int64_t changes;  /* that were applied */
    _Atomic int64_t failures; /* that did not end the run */
} live_signals;

typedef struct live_options {
    catalog_address address;
    const char *source;
    change_writers *writers;           /* NULL: the run has its own */
    live_signals *signals;             /* or NULL */
    void (*warn)(const char *message); /* for writers of its own, or NULL */

    bool
        is_retiring; /* it has the settings and checkpoint of a removed source, and cannot commit */
} live_options;

/* It takes no lock, so it may run beside the one that follows the source. It borrows `writers` and
 * `signals`. The caller closes *out, which is NULL after a failure. STATUS_NOT_FOUND: no such
 * source. STATUS_INVALID: it is not a live one, or a variable is not set. */
status live_run_open(live_run **out, const live_options *options, error *err);

/* Another run of the same source, for another thread. Close it first. */
status live_run_open_twin(live_run **out, const live_run *run, error *err);

/* From any thread: this run is stopping, though others with its signals are not. */
void live_run_abandon(live_run *run);

/* For a failure that does not end the run. */
void live_run_count_failure(live_run *run);

/* Borrowed, with `${VAR}` as it was written. */
json_object *live_run_stored_settings(const live_run *run);

/* What was gathered and not committed is forgotten. */
void live_run_close(live_run *run);

const connector *live_run_connector(const live_run *run);

/* Borrowed, for the run's thread. */
catalog *live_run_catalog(const live_run *run);

/* Takes the settings' passwords and variables out of a connector's message. */
void live_run_hide_secrets(const live_run *run, error *err);

/* The next commit takes this letter off the list, unless it is set aside again. */
void live_run_settle_letter(live_run *run, slice place);

#endif
