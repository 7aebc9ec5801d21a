/* The sample shop's synonyms and search rules come and go with it. */
#ifndef AISLE_RELEASE_SAMPLE_SEARCH_H
#define AISLE_RELEASE_SAMPLE_SEARCH_H

#include "store/catalog.h"

/* `section` has only lists. It does nothing if the catalog has a section `search` of its own. */
status sample_search_install(catalog *target, json_object *section, error *err);

/* Within a transaction. Entries that someone has added or changed stay. */
status sample_search_drop(catalog *target, error *err);

#endif
