/* The routes of Algolia's search protocol. algolia_request_read has read their calls. */
#ifndef AISLE_API_ALGOLIA_ROUTES_H
#define AISLE_API_ALGOLIA_ROUTES_H

#include "api/routes.h"

status answer_algolia_queries(http_reply *reply, const route_call *call, error *err);

/* Where the path names the index. */
status answer_algolia_query(http_reply *reply, const route_call *call, error *err);

#endif
