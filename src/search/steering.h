/* A search as the catalog's rules and plugins change it. */
#ifndef AISLE_SEARCH_STEERING_H
#define AISLE_SEARCH_STEERING_H

#include "search/search_request.h"

/* In place of text_search_run. It leaves the request with the text that was searched for, and with
 * its notes. */
status steering_run(engine_result *out, reading *within, search_request *request, error *err);

/* The members `rules`, `rewritten` and `redirect`, as far as there is something to say. */
void steering_write(buffer *out, const search_request *request);

#endif
