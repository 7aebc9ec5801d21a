/* Turns a query into the search that it stands for, apart from its page and its facets. */
#ifndef AISLE_ALGOLIA_TRANSLATION_H
#define AISLE_ALGOLIA_TRANSLATION_H

#include "search/search_request.h"

/* Also chooses the reading's channel. *out borrows from the query. */
status translation_read(search_request *out, reading *within, json_object *query, error *err);

#endif
