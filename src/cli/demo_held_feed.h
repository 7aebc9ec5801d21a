/* A sample merchant's next feed, with mistakes that make it wait for review. */
#ifndef AISLE_CLI_DEMO_HELD_FEED_H
#define AISLE_CLI_DEMO_HELD_FEED_H

#include "release/import.h"

/* `sample` is the import that made the shop. The last of its CSV files, if it has any, is rewritten
 * and imported again. What shoppers see stays as it is. */
status demo_held_feed_install(const catalog_address *address, const import_options *sample,
                              error *err);

#endif
