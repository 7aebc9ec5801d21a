/* The routes that do what `aisle keys` does, within the reach of the caller's own key. */
#ifndef AISLE_API_KEY_ROUTES_H
#define AISLE_API_KEY_ROUTES_H

#include "api/routes.h"

status answer_keys(http_reply *reply, const route_call *call, error *err);
status answer_create_key(http_reply *reply, const route_call *call, error *err);
status answer_revoke_key(http_reply *reply, const route_call *call, error *err);

#endif
