/* Builds a damaged index again, unasked. */
#ifndef AISLE_RELEASE_INDEX_MEND_H
#define AISLE_RELEASE_INDEX_MEND_H

#include "release/import.h"

/* If a file of the live index is missing, damaged or of an old format, tells `log` so and makes a
 * release with a new index. False if that failed. Any other trouble is left to whoever opens the
 * catalog next. The caller must hold none of the catalog's locks. */
bool index_mend(const catalog_address *address, void (*log)(const char *message));

#endif
