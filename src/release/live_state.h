/* How the following of a live source is going. Whoever follows it holds the lock on a folder, and
 * leaves its state there for other processes. That is never synced: a crash ends the following. */
#ifndef AISLE_RELEASE_LIVE_STATE_H
#define AISLE_RELEASE_LIVE_STATE_H

#include "store/catalog.h"

typedef enum live_phase {
    LIVE_STOPPED,
    LIVE_STARTING,
    LIVE_FOLLOWING,
    LIVE_RETRYING,
    LIVE_PHASE_COUNT,
} live_phase;

extern const char *const live_phase_names[LIVE_PHASE_COUNT];

/* Times are in seconds since 1970, or zero. */
typedef struct live_state {
    live_phase phase;
    int64_t reported_at; /* when the upstream last answered, and the next two held */
    int64_t lag_milliseconds;
    int64_t waiting; /* negative if it is not known */
    int64_t changes; /* this and the failures count from when the process began to follow */
    int64_t failures;
    int64_t failed_at;
    char failure[ERROR_MESSAGE_SIZE];
} live_state;

/* STATUS_CONFLICT: another process has it. */
status live_state_lock(folder_lock *out, const catalog *target, const char *source, error *err);

/* Under that lock. */
status live_state_write(const catalog *target, const char *source, const live_state *state,
                        error *err);
void live_state_forget(const catalog *target, const char *source);

/* What cannot be read is a source that was never followed. */
void live_state_read(live_state *out, const catalog *target, const char *source);

/* The same for a row of `source_states_load`. A load or reconciliation that failed counts as the
 * source's failure until one succeeds, although changes are followed meanwhile. */
void live_state_of_source(live_state *out, const catalog *target, json_object *source);

/* In milliseconds, or negative if it is not known. It grows while the upstream does not answer. */
int64_t live_state_lag(const live_state *state);

/* Adds "state", "lag_ms", "waiting", "changes", "failures", "last_error" and "last_error_at". */
void live_state_describe(json_object *out, const live_state *state);

#endif
