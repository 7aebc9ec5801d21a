/* POST /aggregate, in JSON, XML or CSV. */
#ifndef AISLE_API_AGGREGATE_ROUTE_H
#define AISLE_API_AGGREGATE_ROUTE_H

#include "api/routes.h"

status answer_aggregate(http_reply *reply, const route_call *call, error *err);

#endif
