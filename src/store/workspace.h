/* A job's own folder. What it writes there counts for nothing until it is moved into the catalog,
 * and the folder of a job that died is removed by the next one. */
#ifndef AISLE_STORE_WORKSPACE_H
#define AISLE_STORE_WORKSPACE_H

#include "store/catalog.h"

/* Files with these endings are truth, and are kept apart from the index. */
#define SNAPSHOT_ENDING ".snapshot"
#define CHANGES_ENDING ".changes"
#define FIXED_LIST_ENDING ".prices"
#define POPULARITY_ENDING ".popularity"

/* Starts as {0}. */
typedef struct workspace {
    char *folder;
    folder_lock lock;
} workspace;

status workspace_open(workspace *out, const catalog *target, error *err);

/* Removes the folder and whatever is left in it. */
void workspace_close(workspace *self);

/* Of a snapshot or a change file: in the workspace if it is open and has the file, else in the
 * catalog. `self` may be NULL. The caller frees the result. */
char *workspace_find(const workspace *self, const catalog *target, file_name name);

/* Moves the files, which are synced, to the catalog's snapshots and index, durably.
 * The caller holds the commit lock. */
status workspace_move_in(const workspace *self, const catalog *target, error *err);

/* Removes the files that the database does not list. The caller holds the
 * commit lock. Readers keep what they have mapped. */
status catalog_sweep(catalog *target, error *err);

#endif
