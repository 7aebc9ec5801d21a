/* The routes that do what commands do. */
#ifndef AISLE_API_ADMIN_ROUTES_H
#define AISLE_API_ADMIN_ROUTES_H

#include "api/routes.h"

status answer_catalogs(http_reply *reply, const route_call *call, error *err);
status answer_status(http_reply *reply, const route_call *call, error *err);
status answer_traffic(http_reply *reply, const route_call *call, error *err);
status answer_reindex(http_reply *reply, const route_call *call, error *err);
status answer_config(http_reply *reply, const route_call *call, error *err);

#endif
