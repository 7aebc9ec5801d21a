/* Makes the stored index of a release from an earlier one, by deleting the offers that have gone
 * or changed and appending the rest. Only new files are written.
 *
 * Its segments hold the offers as their files have them, and patches lie over those, so that a
 * patch that an import overrules can be taken off again. Patches of stores are instead indexed with
 * their offer, whose hash then takes in their stamp. */
#ifndef AISLE_INDEX_INDEX_UPDATE_H
#define AISLE_INDEX_INDEX_UPDATE_H

#include "base/progress.h"
#include "feed/stored_offers.h"
#include "index/generation.h"

typedef struct index_update {
    const stored_offers *offers;  /* to be indexed, without their tail */
    const generation *base;       /* of the same language and grouping; or NULL */
    const manifest *base_release; /* whose offers that holds */
    slice_list changed;           /* the keys that live changes have touched between the two */
    const char *folder;           /* for the new files */
    const progress *progress;
    bool tidies; /* it does more than it must, and leaves the other cores to searches */
} index_update;

/* *out names the new generation, and `files` gains the names of all that it needs, old and new. */
status index_update_run(file_name *out, string_table *files, const index_update *update,
                        error *err);

#endif
