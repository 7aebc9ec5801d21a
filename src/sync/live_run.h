/* What a connector is given while it follows one live source. One thread per run. */
#ifndef AISLE_SYNC_LIVE_RUN_H
#define AISLE_SYNC_LIVE_RUN_H

#include "sync/change_writer.h"

typedef struct live_run live_run;

const char *live_run_source(const live_run *run);

/* Tells this source of this catalog and data folder from any other, in at most 40 of a-z, 0-9 and
 * _, for the default names of slots, lists and consumers. */
const char *live_run_identity(const live_run *run);

/* Borrowed, with `${VAR}` expanded. */
json_object *live_run_settings(const live_run *run);

/* The catalog's, borrowed until the batch is committed. */
status live_run_schema(const field_schema **out, live_run *run, error *err);

/* What was last committed, or NULL. Borrowed until the next commit. */
json_object *live_run_checkpoint(const live_run *run);

/* A connector asks at least five times a second, and then returns. */
bool live_run_is_stopping(const live_run *run);

/* False, and early, if it is stopping. */
bool live_run_sleep(live_run *run, int64_t milliseconds);

/* The settings `batch_size` and `batch_wait`: when gathered changes are due. */
size_t live_run_batch_size(const live_run *run);
int64_t live_run_batch_wait(const live_run *run); /* in milliseconds */

/* Reads a record as a feed's would be read, with the source's map, rules and currency. *out is
 * borrowed until the next call. If the record is unpublished or dropped, *is_kept is false and only
 * the id is set. STATUS_INVALID: it is rejected; the id is set if it could be read. */
status live_run_read_json(offer *out, bool *is_kept, live_run *run, json_object *object,
                          error *err);

/* These three gather for the next commit, and copy what they need. */
void live_run_put(live_run *run, const offer *item, int64_t version);
void live_run_delete(live_run *run, slice id, int64_t version);

/* To the dead-letter list. `place` is such as "offers/3@1207", or a row's id; a later letter from
 * the same place replaces it. */
void live_run_set_aside(live_run *run, slice place, slice message, const char *reason);

size_t live_run_gathered(const live_run *run);

/* Commits what was gathered and, unless it is NULL, the checkpoint, together. Only afterwards may
 * the upstream be acknowledged. */
status live_run_commit(live_run *run, json_object *checkpoint, error *err);

/* Says that the upstream answers, which ends the back-off, and how far behind it the catalog is.
 * `waiting` counts messages, or is negative if that is not known. */
void live_run_report(live_run *run, int64_t lag_milliseconds, int64_t waiting);

/* The caller releases *out, which is NULL while the catalog has no release. */
status live_run_view(view **out, live_run *run, error *err);

#endif
