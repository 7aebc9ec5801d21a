/* A merge patch of a feed's offer is stored as the whole offer. When a rollback or an approval puts
 * another snapshot under it, it is made again on that one, so that it pins only what it changed. */
#ifndef AISLE_RELEASE_REDO_EDITS_H
#define AISLE_RELEASE_REDO_EDITS_H

#include "release/draft.h"

/* Within the transaction that has inserted the draft's release. It adds to the log. */
status redo_edits(catalog *target, const draft *built, error *err);

#endif
