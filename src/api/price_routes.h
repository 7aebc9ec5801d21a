/* The results of the price rules. */
#ifndef AISLE_API_PRICE_ROUTES_H
#define AISLE_API_PRICE_ROUTES_H

#include "api/routes.h"

status answer_channels(http_reply *reply, const route_call *call, error *err);
status answer_prices(http_reply *reply, const route_call *call, error *err);
status answer_price_summary(http_reply *reply, const route_call *call, error *err);
status answer_explanation(http_reply *reply, const route_call *call, error *err);

#endif
