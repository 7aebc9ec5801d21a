/* What follows from the data folder's secret for one catalog. Neither gives the secret away. */
#ifndef AISLE_STORE_CATALOG_IDENTITY_H
#define AISLE_STORE_CATALOG_IDENTITY_H

#include "store/catalog.h"

enum { CURSOR_KEY_BYTES = 32 };

/* A restored folder uses the same numbers again, under another of these. */
uint64_t catalog_lineage(const catalog *target);

/* A cursor that it signs is good for no other catalog. */
void catalog_cursor_key(unsigned char out[CURSOR_KEY_BYTES], const catalog *target);

enum { INDEX_OWNER_SIZE = 33 };

/* What marks this catalog's indexes in a cluster. A restored data folder has another. */
void catalog_index_owner(char out[INDEX_OWNER_SIZE], const catalog *target);

#endif
