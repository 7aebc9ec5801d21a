/* What `aisle dead-letters` does, over HTTP. */
#ifndef AISLE_API_LETTER_ROUTES_H
#define AISLE_API_LETTER_ROUTES_H

#include "api/routes.h"

/* Each is about one letter if the path has its number, and else about all. */
status answer_letters(http_reply *reply, const route_call *call, error *err);
status answer_replay_letters(http_reply *reply, const route_call *call, error *err);
status answer_discard_letters(http_reply *reply, const route_call *call, error *err);

#endif
