/* GET /readyz: whether a load balancer should send requests here. */
#ifndef AISLE_API_READINESS_H
#define AISLE_API_READINESS_H

#include "api/routes.h"

/* It opens every catalog, so that the first shopper does not have to wait for that. */
status answer_readiness(http_reply *reply, const route_call *call, error *err);

#endif
