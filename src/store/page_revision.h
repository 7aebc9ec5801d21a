/* Counts the changes to a catalog's pages, so that a view can tell of them. */
#ifndef AISLE_STORE_PAGE_REVISION_H
#define AISLE_STORE_PAGE_REVISION_H

#include "store/catalog.h"

/* Zero if it has never had a page. */
status page_revision_read(int64_t *out, catalog *target, error *err);

/* In the transaction that changes a page. */
status page_revision_raise(catalog *target, error *err);

#endif
