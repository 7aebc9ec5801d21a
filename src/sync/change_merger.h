/* Folds one catalog's live changes in the background, when there are enough of them. Once the
 * writers pause, it also tidies the index. */
#ifndef AISLE_SYNC_CHANGE_MERGER_H
#define AISLE_SYNC_CHANGE_MERGER_H

#include "search/served_catalog.h"

typedef struct change_merger change_merger;

/* Borrows the served catalog. `warn` may be NULL. The caller stops *out, which is NULL after a
 * failure. */
status change_merger_start(change_merger **out, served_catalog *served, const char *data_folder,
                           void (*warn)(const char *message), error *err);

/* Waits for a fold that is under way or due. */
void change_merger_stop(change_merger *self);

void change_merger_note_commit(change_merger *self);

/* Holds a writer back while a fold is far behind, so that memory stays bounded. */
void change_merger_wait(change_merger *self);

/* Adds "unmerged", "merging", "merges" and "merge_error". */
void change_merger_report(json_object *out, change_merger *self);

#endif
