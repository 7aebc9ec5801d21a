/* Finds a request's route and calls it. */
#ifndef AISLE_API_ROUTER_H
#define AISLE_API_ROUTER_H

#include "api/backend.h"

/* Always fills the reply: a failure becomes a problem document. Any thread may call it. */
void router_answer(http_reply *reply, const backend *from, const http_request *request);

typedef enum body_kind { BODY_SMALL, BODY_BULK, BODY_UPLOAD } body_kind;

/* Before the body has come: what its route takes from the caller's key. */
body_kind router_body_kind(const backend *from, const http_request *request);

#endif
