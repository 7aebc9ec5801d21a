/* A view made of an edition. It has no stored offers, and its prices are only its channels. */
#ifndef AISLE_REPLICA_MIRROR_VIEW_H
#define AISLE_REPLICA_MIRROR_VIEW_H

#include "replica/edition.h"
#include "search/view.h"

/* Starts as {0}. */
typedef struct mirror_view {
    edition published;
    view *made;
} mirror_view;

/* Gives self->published its view, which shares with `earlier` what has not changed. */
status mirror_view_make(mirror_view *self, const mirror_view *earlier, cluster *remote,
                        const catalog *store, error *err);
void mirror_view_free(mirror_view *self);

#endif
