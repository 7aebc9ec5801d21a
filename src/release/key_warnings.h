/* Tells whoever makes a key of the names in its terms that a catalog lacks. They may be yet to
 * come, so none is refused. */
#ifndef AISLE_RELEASE_KEY_WARNINGS_H
#define AISLE_RELEASE_KEY_WARNINGS_H

#include "release/import.h"
#include "store/keys.h"

/* An array of messages, which the caller puts. A key of all catalogs is held against the one of
 * `address`. */
json_object *key_warnings_find(const catalog_address *address, const key_request *terms);

#endif
