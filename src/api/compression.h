/* gzip, for the callers that ask for it. */
#ifndef AISLE_API_COMPRESSION_H
#define AISLE_API_COMPRESSION_H

#include "api/exchange.h"

bool compression_is_accepted(const http_request *request);

/* False, with the body as it was, if that is too short to gain by it. */
bool compression_apply(http_reply *reply);

#endif
