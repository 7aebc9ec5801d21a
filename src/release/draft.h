/* A release that is built and not yet committed. */
#ifndef AISLE_RELEASE_DRAFT_H
#define AISLE_RELEASE_DRAFT_H

#include "index/index_update.h"
#include "release/publish.h"

/* Starts as {0}. */
typedef struct draft {
    manifest base;
    manifest next;
    bool differs; /* from the base; if not, nothing was built */
    generation base_index;
    bool has_base_index;
    stored_offers *offers; /* of `next`; NULL if no index had to be built */
    string_table index_files;
} draft;

/* Builds the change on the live release. The caller frees *out whatever comes of it. */
status draft_build(draft *out, catalog *target, const workspace *staged,
                   const release_change *change, error *err);

/* Removes the files that it made, which will not be committed. */
void draft_discard(const draft *self, const workspace *staged);
void draft_free(draft *self);

#endif
