/* A release with no sources, for a catalog whose first offers come as live changes. */
#ifndef AISLE_RELEASE_FIRST_RELEASE_H
#define AISLE_RELEASE_FIRST_RELEASE_H

#include "model/money.h"
#include "store/catalog.h"

/* Does nothing if the catalog has a release. `fallback` is for when the configuration names no
 * currency. STATUS_INVALID: neither does. */
status first_release_make(catalog *target, currency fallback, error *err);

#endif
