/* The routes that show and compute popularity. */
#ifndef AISLE_API_POPULARITY_ROUTES_H
#define AISLE_API_POPULARITY_ROUTES_H

#include "api/routes.h"

status answer_popularity(http_reply *reply, const route_call *call, error *err);
status answer_update_popularity(http_reply *reply, const route_call *call, error *err);

#endif
