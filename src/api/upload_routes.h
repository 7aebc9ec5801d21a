/* Imports a feed that is the request's body, or shows how it would be read. */
#ifndef AISLE_API_UPLOAD_ROUTES_H
#define AISLE_API_UPLOAD_ROUTES_H

#include "api/routes.h"

status answer_upload(http_reply *reply, const route_call *call, error *err);
status answer_upload_preview(http_reply *reply, const route_call *call, error *err);

#endif
