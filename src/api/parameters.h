/* Gathers a request's parameters, from a query string, a body or a command line, into the one JSON
 * object that the search service reads. */
#ifndef AISLE_API_PARAMETERS_H
#define AISLE_API_PARAMETERS_H

#include "api/exchange.h"
#include "base/arena.h"
#include "base/json.h"

/* Adds a value given as text. A list may be given piece by piece; any other name only once. */
status parameters_add(json_object *parameters, const char *name, slice value, error *err);

/* The members of the JSON `body`, if it is not empty, and those of `query`. The caller puts *out,
 * also after a failure. */
status parameters_read(json_object **out, slice query, slice body, arena *pool, error *err);

/* Decodes one part of a path. *out lives in `pool`, is UTF-8 and has no zero byte. */
status parameters_decode_path_part(slice *out, slice encoded, arena *pool, error *err);

/* A page of a numbered history, newest first. */
typedef struct history_page {
    size_t before; /* zero for the first page */
    size_t limit;
} history_page;

/* For a route that takes just `before` and `limit`. *out starts with the default limit. */
status parameters_read_page(history_page *out, json_object *parameters, size_t longest, error *err);

#endif
