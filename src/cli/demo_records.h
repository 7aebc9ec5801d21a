/* The sample's catalogs of records. */
#ifndef AISLE_CLI_DEMO_RECORDS_H
#define AISLE_CLI_DEMO_RECORDS_H

#include "release/import.h"

/* Where they went. A name is NULL if both of its choices were taken. */
typedef struct demo_records {
    const char *stores;
    const char *transactions;
} demo_records;

/* Beside the shop, and only into a catalog that is new or still is such a sample. `folder` is one
 * to write feeds in. */
status demo_records_install(demo_records *out, const catalog_address *shop, const char *folder,
                            error *err);

status demo_write_feed(const char *path, slice text, error *err);

/* As import_run, but a source that failed is a failure. */
status demo_import(json_object **report, const catalog_address *address,
                   const import_options *options, error *err);

#endif
