/* Learns of a data folder's catalogs as they are made. */
#ifndef AISLE_JOBS_CATALOG_FINDER_H
#define AISLE_JOBS_CATALOG_FINDER_H

#include "store/catalog.h"

/* It starts as {0}. One thread. */
typedef struct catalog_finder {
    database *control;
    bool has_looked;
    int64_t change_mark;
    string_table names;
} catalog_finder;

typedef void (*catalog_visitor)(void *context, const char *name);

/* Calls `found` with each catalog that it has not yet told of. Cheap when nothing changed. */
status catalog_finder_look(catalog_finder *self, const char *data_folder, catalog_visitor found,
                           void *context, error *err);
void catalog_finder_close(catalog_finder *self);

#endif
