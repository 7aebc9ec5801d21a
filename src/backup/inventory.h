/* A catalog's files at one moment. They never change, so a hard link in a workspace keeps each one
 * for as long as it takes to read, and no lock has to be held meanwhile. */
#ifndef AISLE_BACKUP_INVENTORY_H
#define AISLE_BACKUP_INVENTORY_H

#include "backup/damage.h"
#include "base/arena.h"
#include "store/workspace.h"

typedef struct listed_file {
    stored_thing thing;
    const char *link; /* in the workspace; absent if the file is missing */
} listed_file;

/* The caller sets the first two, and the rest starts as {0}. */
typedef struct inventory {
    catalog *target;
    const char *path; /* of its folder, within the data folder */
    workspace links;
    VECTOR(listed_file) files;
    arena strings;
} inventory;

/* Each of these leaves its database reading at the moment of the list, also after a failure, for
 * the caller to end or close. The first opens the workspace, and has to come first. */
status inventory_add_catalog(inventory *self, error *err);
status inventory_add_ledgers(inventory *self, database *jobs, error *err);

void inventory_free(inventory *self);

#endif
