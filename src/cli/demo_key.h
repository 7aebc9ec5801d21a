/* The admin key behind the demo's link to the console. It is revoked when the demo stops. If that
 * is killed, the next demo of the catalog revokes it, or else it expires. */
#ifndef AISLE_CLI_DEMO_KEY_H
#define AISLE_CLI_DEMO_KEY_H

#include "release/import.h"

enum { DEMO_KEY_DAYS = 7 };

/* *out is as keys_create gives it. */
status demo_key_create(json_object **out, const catalog_address *shop, error *err);

/* It may have been revoked already. */
status demo_key_revoke(json_object *key, const char *data_folder, error *err);

#endif
