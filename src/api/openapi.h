/* GET /openapi.json, made from the table of routes, the tables of parameters and openapi.yaml. */
#ifndef AISLE_API_OPENAPI_H
#define AISLE_API_OPENAPI_H

#include "api/routes.h"

status answer_openapi(http_reply *reply, const route_call *call, error *err);

#endif
