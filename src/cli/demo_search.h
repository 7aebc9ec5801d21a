/* The sample shop's synonyms and its search rule. */
#ifndef AISLE_CLI_DEMO_SEARCH_H
#define AISLE_CLI_DEMO_SEARCH_H

#include "release/import.h"

/* A catalog that has search settings of its own keeps those. */
status demo_search_install(const catalog_address *address, error *err);

#endif
