/* Decides who may call a route, from the data folder's keys and each catalog's `api.public`. Both
 * are kept in memory, so that a request with a known key, or none, touches no database. */
#ifndef AISLE_API_GATE_H
#define AISLE_API_GATE_H

#include "api/api_settings.h"
#include "api/key_ring.h"

/* Any number of threads may share a gate. */
typedef struct gate gate;

/* Zero is no level, so that a route cannot be open by oversight. */
typedef enum access_level {
    ACCESS_ANYONE = 1,
    ACCESS_SHOPPER, /* any key, or none while the catalog is public */
    ACCESS_WRITE,
    ACCESS_ADMIN,
} access_level;

/* `settings` must outlive it. */
gate *gate_new(const char *data_folder, api_settings *settings);
void gate_free(gate *self);

/* Follows the keys. Cheap when nothing changed: a server calls it several times a second. */
status gate_refresh(gate *self, error *err);

/* HTTP_OK, or the code to refuse with. Without a key, out->role is KEY_NONE. `catalog_name` is
 * empty for a route that is about no one catalog. */
unsigned gate_admit(key_grant *out, gate *self, access_level needed, slice catalog_name,
                    slice authorization, error *err);

/* The same for an admin route that shows each key only its own catalogs. */
unsigned gate_admit_to_any(key_grant *out, gate *self, slice authorization, error *err);

#endif
