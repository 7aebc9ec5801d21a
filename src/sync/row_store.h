/* The database behind a live source: its `query`, on PostgreSQL or MySQL/MariaDB, whichever its
 * `url` names. A connector only has to learn which ids changed.
 *
 * Rows are read and committed under a lock that all processes take for the source. Commits are
 * therefore in the order of the reads, and an older row never replaces a newer one.
 *
 * The store owns the run's checkpoint. Every call returns early, with a failure, if the run is
 * stopping. After any failure, close the store. */
#ifndef AISLE_SYNC_ROW_STORE_H
#define AISLE_SYNC_ROW_STORE_H

#include "base/json_check.h"
#include "base/schedule_settings.h"
#include "sync/live_run.h"

typedef struct row_store row_store;

status row_store_check_schedule(json_object *value, error *err);
status row_store_check_duration(json_object *value, error *err);

/* The first members of a connector that has a row store. */
// clang-format off
#define ROW_STORE_RULES                                                                            \
    {"url", RULE_TEXT, .is_required = true},                                                       \
    {"query", RULE_TEXT, .is_required = true},                                                     \
    {"reconcile", RULE_ANY, .check = row_store_check_schedule},                                    \
    {"time_zone", RULE_TEXT, .check = schedule_check_zone},                                        \
    {"query_timeout", RULE_TEXT, .check = row_store_check_duration}
// clang-format on

/* Connects, and tries the query. The caller closes *out, which is NULL after a failure. */
status row_store_open(row_store **out, live_run *run, error *err);
void row_store_close(row_store *self);

/* For statements of the connector's own. Borrowed. */
struct row_copier *row_store_copier(row_store *self);

/* Reads the ids again and commits them, with whatever else the run has gathered. An id that no
 * longer comes back is a delete, and a rejected row a dead letter. Ids may repeat, be any text and
 * be any number. Unless NULL, `position` is stored with the last of them. */
status row_store_refresh(row_store *self, slice_list ids, json_object *position, error *err);

/* The same for ids that did not come from the database, and match a row's after trimming. */
status row_store_refresh_announced(row_store *self, slice_list ids, json_object *position,
                                   error *err);

/* The position that was last stored, or NULL. Borrowed until the next is. */
json_object *row_store_position(const row_store *self);

/* To be called on every turn of a connector's loop. It starts whatever is due, on a thread of its
 * own: the first load, a load after the settings changed, or a scheduled reconciliation. It does
 * not wait, and may fail if that work has. */
status row_store_tend(row_store *self, error *err);

/* For when changes were missed. It is stored with the next position. */
void row_store_load_again(row_store *self);

/* A connector's `replay`, for letters whose place is an id. */
status row_store_replay(live_run *run, slice place, slice message, error *err);

#endif
