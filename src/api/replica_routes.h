/* What a server does differently as a replica. */
#ifndef AISLE_API_REPLICA_ROUTES_H
#define AISLE_API_REPLICA_ROUTES_H

#include "api/routes.h"

/* A replica serves shoppers' reads and the routes of the server itself. */
bool route_needs_primary(const route *found);

/* HTTP_OK if the server is no replica, or has the route and the catalog. */
unsigned replica_routes_admit(const route_call *call, const route *found, error *err);

/* The rest are for a replica alone. */
status replica_routes_start(backend *served, error *err);
status replica_routes_answer_readiness(http_reply *reply, const route_call *call, error *err);
void replica_routes_write_metrics(scrape *out, const route_call *call);

#endif
