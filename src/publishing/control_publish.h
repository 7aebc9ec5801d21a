/* Brings a catalog's control index up to date, and sends nothing if it is. Processes take turns
 * under a lock of its own, so that a revoked key never waits for an index to be built. */
#ifndef AISLE_PUBLISHING_CONTROL_PUBLISH_H
#define AISLE_PUBLISHING_CONTROL_PUBLISH_H

#include "publishing/control_view.h"

typedef struct control_order {
    const char *data_folder;
    catalog *target;
    control_index index;
    const held_view *held; /* NULL leaves the published view as it is */
    bool has_new_offers;   /* so replicas have to empty their caches, whatever else is new */
    control_memory *kept;  /* may be NULL */
} control_order;

/* Without a view it writes only over what this data folder published, and else gives
 * STATUS_NOT_FOUND if there is nothing, or STATUS_CONFLICT. */
status control_publish(const control_order *order, error *err);

#endif
