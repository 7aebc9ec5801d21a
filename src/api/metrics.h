/* GET /metrics, in Prometheus's text format. It tells of the server and of the catalogs that the
 * caller may search, and gives the words of errors only to an admin. */
#ifndef AISLE_API_METRICS_H
#define AISLE_API_METRICS_H

#include "api/routes.h"

status answer_metrics(http_reply *reply, const route_call *call, error *err);

#endif
