/* The sample shop's pages come and go with it. One that someone has changed is theirs. */
#ifndef AISLE_NAVIGATION_SAMPLE_PAGES_H
#define AISLE_NAVIGATION_SAMPLE_PAGES_H

#include "store/catalog.h"

/* `pages` is an array. One whose slug or category another page has is left out. */
status sample_pages_install(catalog *target, json_object *pages, error *err);

/* Within a transaction. */
status sample_pages_drop(catalog *target, error *err);

#endif
