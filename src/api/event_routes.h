/* Shoppers' events, and the reports on them. */
#ifndef AISLE_API_EVENT_ROUTES_H
#define AISLE_API_EVENT_ROUTES_H

#include "api/routes.h"

status answer_events(http_reply *reply, const route_call *call, error *err);
status answer_event_report(http_reply *reply, const route_call *call, error *err);

#endif
