/* Facets are cached apart from hits, so that only a search's first page has to count them. */
#ifndef AISLE_SEARCH_CACHED_FACETS_H
#define AISLE_SEARCH_CACHED_FACETS_H

#include "search/search_request.h"

/* In place of steering_run, for a request that is as search_request_read left it. */
status cached_facets_search(engine_result *out, reading *within, search_request *request,
                            error *err);

#endif
