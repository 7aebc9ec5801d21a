/* The kinds of live source that this build has, and their settings. */
#ifndef AISLE_SYNC_CONNECTORS_H
#define AISLE_SYNC_CONNECTORS_H

#include "sync/connector.h"

/* STATUS_INVALID names the types that there are. */
status connector_find(const connector **out, slice type, error *err);

/* Checks the settings of a source that has a `type`. A message starts with `path`. */
status connector_check_source(json_object *settings, const char *path, error *err);

/* The settings that every live source has, with their defaults filled in. */
typedef struct live_limits {
    size_t batch_size;
    int64_t batch_wait; /* in milliseconds */
    int64_t max_dead_letters;
} live_limits;

live_limits live_limits_read(json_object *settings);

#endif
