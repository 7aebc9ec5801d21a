/* What a catalog's cluster is known to hold, for all the processes that share its data folder.
 *
 * It is one small file that is replaced whole and never synced. Losing it costs a comparison with
 * the cluster, which a server makes at each start anyway. */
#ifndef AISLE_PUBLISHING_PUBLISHED_STATE_H
#define AISLE_PUBLISHING_PUBLISHED_STATE_H

#include "publishing/index_build.h"
#include "publishing/index_writes.h"

/* Starts as {0}, which knows nothing. */
typedef struct published_state {
    int64_t serial; /* rises with each save */
    uint64_t cluster_name;
    char index[INDEX_NAME_SIZE];
    view_name view;
    int64_t priced_at;
    int64_t holds_until;
    int64_t is_exact;         /* the index holds that view, but for the doubts */
    int64_t doubt_count;      /* products that may be on their way, and have to be written again */
    int64_t visible_position; /* searches find the live changes up to here */
    int64_t version;          /* no document has a higher one */
    int64_t written;          /* documents, ever */
    int64_t behind_since;     /* this and the next are in microseconds since 1970, or zero */
    int64_t failed_at;
    int64_t outcome;                  /* a status: of the latest attempt */
    char failure[ERROR_MESSAGE_SIZE]; /* the latest, even if it is over */
} published_state;

/* Held to write to the catalog's indexes. */
status publishing_lock(folder_lock *out, const catalog *target, lock_mode mode, error *err);

/* Adds the doubts, unless that is NULL. A file that is missing or damaged knows nothing. */
void published_state_load(published_state *out, product_keys *doubts, const catalog *target);

/* Under the lock. */
status published_state_save(const published_state *self, const product_keys *doubts,
                            const catalog *target, error *err);

/* A hash of its addresses and alias. */
uint64_t published_cluster_name(const cluster *destination);

/* Whether that cluster has all of the view or of a later one, with the prices of that time. */
bool published_state_covers(const published_state *self, const cluster *destination,
                            const view *wanted, int64_t now);

/* For how many microseconds it has lacked some of the view. */
int64_t published_state_lag(const published_state *state, const cluster *destination,
                            const view *live);

/* {"alias", "index", "state", "lag_ms", "release", "priced_at", "next_change_at", "written",
 * "last_error", "failed_at"}, or NULL if the catalog names no cluster. The caller puts it. */
json_object *published_state_report(catalog *target, const view *live);

#endif
