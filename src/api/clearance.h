/* What the router does for access, before and after a route answers. */
#ifndef AISLE_API_CLEARANCE_H
#define AISLE_API_CLEARANCE_H

#include "api/routes.h"

/* Passes the gate and the key's rate limit, and tells the call's request what its caller may see.
 * HTTP_OK, or the code to refuse with. */
unsigned clearance_begin(route_call *call, const route *found, error *err);

/* Once the reply is written, whatever it is: says when a limited key may come back, and puts an
 * administrative change in the audit log. */
void clearance_end(http_reply *reply, const route_call *call, const route *found);

status answer_audit(http_reply *reply, const route_call *call, error *err);

#endif
