/* Tells whoever makes a key of the names in its terms that a catalog lacks. They may be yet to
 * come, so none is refused. */
#ifndef AISLE_CLI_KEY_WARNINGS_H
#define AISLE_CLI_KEY_WARNINGS_H

#include "release/import.h"
#include "store/keys.h"

/* A key of all catalogs is held against the one of `address`. */
void key_warnings_print(const catalog_address *address, const key_request *terms);

#endif
