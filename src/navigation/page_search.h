/* The search for a page's products: the stored one, within what the page is attached to, as far as
 * the caller narrows it. */
#ifndef AISLE_NAVIGATION_PAGE_SEARCH_H
#define AISLE_NAVIGATION_PAGE_SEARCH_H

#include "search/reading.h"

/* Those of a search that a caller may give. */
extern const search_parameter page_parameters[];

/* The answer of /search, or `null` for a page without products. `parameters` may be NULL. */
status page_search_write(buffer *out, reading *within, json_object *page, json_object *parameters,
                         error *err);

/* Whether shoppers can run the stored search. The reading sees no private field. */
status page_search_check(reading *within, json_object *page, error *err);

#endif
