/* A restored catalog has the same slots, queues and receivers as its original, which may still be
 * running. So it is paused: it serves and takes writes, but neither follows nor delivers. */
#ifndef AISLE_STORE_PAUSE_H
#define AISLE_STORE_PAUSE_H

#include "store/catalog.h"

/* STATUS_CONFLICT, with the way out, if it is paused. */
status pause_check(const catalog *target, error *err);

status pause_set(catalog *target, bool is_paused, error *err);

#endif
