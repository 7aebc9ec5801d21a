/* The reads of the category tree. Each writes one JSON answer, as those of search/service.h do. */
#ifndef AISLE_NAVIGATION_CATEGORIES_H
#define AISLE_NAVIGATION_CATEGORIES_H

#include "navigation/navigator.h"

extern const search_parameter category_parameters[];

/* {"release", "channel", "currency", "categories": [...]}. The caller releases *out, which is NULL
 * after a failure. */
status categories_list(shared_text **out, navigator *self, const read_request *request, error *err);

/* One category, with those three members and all of its page. STATUS_NOT_FOUND: the caller sees no
 * product in it. */
status categories_get(buffer *out, navigator *self, const read_request *request, slice slug,
                      error *err);

#endif
