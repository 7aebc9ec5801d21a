/* POST /aggregate, in JSON, XML or CSV. */
#ifndef AISLE_API_AGGREGATE_ROUTE_H
#define AISLE_API_AGGREGATE_ROUTE_H

#include "api/routes.h"

/* Writes JSON that has "columns" and "rows". */
typedef status (*rows_writer)(buffer *out, const route_call *call, error *err);

/* In the format that was asked for, for a route that `has_rows`. */
status answer_with_rows(http_reply *reply, const route_call *call, rows_writer write_rows,
                        error *err);

status answer_aggregate(http_reply *reply, const route_call *call, error *err);

#endif
