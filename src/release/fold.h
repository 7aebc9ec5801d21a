/* Moves live changes from the log into files, and their deltas into stored segments. What the
 * catalog holds stays the same, and so does its release's number. */
#ifndef AISLE_RELEASE_FOLD_H
#define AISLE_RELEASE_FOLD_H

#include "store/catalog.h"

typedef enum fold_kind {
    FOLD_CHANGES,
    FOLD_AND_TIDY, /* also builds a few segments again, even if there is no change */
} fold_kind;

/* STATUS_CONFLICT: a release is being built, or another process is folding. */
status fold_run(catalog *target, fold_kind kind, error *err);

#endif
