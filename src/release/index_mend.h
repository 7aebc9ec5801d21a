/* Builds a damaged index again, unasked. */
#ifndef AISLE_RELEASE_INDEX_MEND_H
#define AISLE_RELEASE_INDEX_MEND_H

#include "release/import.h"

/* Lasts as long as a process uses the catalog. */
typedef struct index_mender {
    void (*log)(const char *message);
    bool has_replaced_newer;
} index_mender;

/* If a file of the live index is missing, damaged or of another format, tells `log` so and makes a
 * release with a new index. False if that failed. Any other trouble is left to whoever opens the
 * catalog next. The caller must hold none of the catalog's locks. */
bool index_mend(index_mender *self, const catalog_address *address);

#endif
