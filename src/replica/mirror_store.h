/* Copies editions into a replica's own data folder, where the gate, the shaper and the pages' code
 * find them as they do on the primary. */
#ifndef AISLE_REPLICA_MIRROR_STORE_H
#define AISLE_REPLICA_MIRROR_STORE_H

#include "replica/edition.h"

/* The settings and pages that differ from `stored`'s, which may be NULL, in one transaction. */
status mirror_store_catalog(catalog *store, const edition *published, const edition *stored,
                            error *err);

/* `by_catalog` has each followed catalog's part `keys`. A key opens only the catalogs that list it,
 * so that one whose primary has stopped publishing keeps no revoked key alive for the others. */
status mirror_store_keys(const char *data_folder, json_object *by_catalog, error *err);

#endif
