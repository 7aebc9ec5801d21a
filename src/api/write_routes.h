/* Writes of offers. */
#ifndef AISLE_API_WRITE_ROUTES_H
#define AISLE_API_WRITE_ROUTES_H

#include "api/routes.h"

status answer_put_offer(http_reply *reply, const route_call *call, error *err);
status answer_patch_offer(http_reply *reply, const route_call *call, error *err);
status answer_delete_offer(http_reply *reply, const route_call *call, error *err);
status answer_bulk(http_reply *reply, const route_call *call, error *err);

#endif
