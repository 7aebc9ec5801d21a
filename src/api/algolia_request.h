/* Reads a request of Algolia's clients, whose key and catalogs are not where other routes have
 * them. */
#ifndef AISLE_API_ALGOLIA_REQUEST_H
#define AISLE_API_ALGOLIA_REQUEST_H

#include "api/routes.h"

/* Sets the call's authorization, and its parameters to {"requests", "catalogs"}: the parameters of
 * each query as one object, and beside each the name of its catalog. The first of those becomes the
 * call's catalog. The caller puts the parameters, also after a failure. */
status algolia_request_read(route_call *call, slice query_string, arena *pool, error *err);

#endif
