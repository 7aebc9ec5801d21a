/* Keeps a server's control indexes current on a thread of its own, so that no write waits for a
 * category tree to be sent, and no revoked key for an index to be built. */
#ifndef AISLE_JOBS_CONTROL_COURIER_H
#define AISLE_JOBS_CONTROL_COURIER_H

#include "publishing/control_view.h"

typedef struct control_courier control_courier;

/* The caller stops *out, which is NULL after a failure. */
status control_courier_start(control_courier **out, const char *data_folder,
                             void (*log)(const char *message), error *err);

/* Makes one last try at what is still to be sent. Takes NULL. */
void control_courier_stop(control_courier *self);

/* Says what the catalog's cluster now holds. It retains the view, and returns at once. */
void control_courier_offer(control_courier *self, const char *catalog_name, const held_view *held);

/* Says that searches find other offers than before, as they do all through a long job. */
void control_courier_touch(control_courier *self, const char *catalog_name);

#endif
