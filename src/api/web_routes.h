/* The console and the storefront. They are plain files, which call the API from the browser. */
#ifndef AISLE_API_WEB_ROUTES_H
#define AISLE_API_WEB_ROUTES_H

#include "api/routes.h"

status answer_storefront(http_reply *reply, const route_call *call, error *err);
status answer_console(http_reply *reply, const route_call *call, error *err);
status answer_asset(http_reply *reply, const route_call *call, error *err);

#endif
