/* The sample shop's content pages. */
#ifndef AISLE_CLI_DEMO_PAGES_H
#define AISLE_CLI_DEMO_PAGES_H

#include "release/import.h"

status demo_pages_install(const catalog_address *address, error *err);

#endif
