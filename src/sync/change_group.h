/* Works out what the changes of one commit come to, each on top of a view and those before it. */
#ifndef AISLE_SYNC_CHANGE_GROUP_H
#define AISLE_SYNC_CHANGE_GROUP_H

#include "sync/change_writer.h"

typedef struct change_group change_group;

/* Borrows the view, which has all that was committed before. */
change_group *change_group_new(const view *before);
void change_group_free(change_group *self);

/* Sets each change's outcome. It fails only if a stored offer cannot be read. */
status change_group_add(change_group *self, change_batch *batch, error *err);

/* Within a transaction. Writes nothing if nothing changed. */
status change_group_append(change_group *self, database *db, error *err);

#endif
