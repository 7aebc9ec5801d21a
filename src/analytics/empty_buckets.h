/* Adds the ranges and calendar buckets that nothing fell into, so that a chart has no gaps. */
#ifndef AISLE_ANALYTICS_EMPTY_BUCKETS_H
#define AISLE_ANALYTICS_EMPTY_BUCKETS_H

#include "analytics/aggregate_request.h"

/* STATUS_TOO_LARGE: the request's calendar has too many buckets, whatever the data. */
status empty_buckets_check(const aggregate_request *request, error *err);

/* Each combination of the other groupings' values gets all of them. Without any grouping, there is
 * always one group. STATUS_TOO_LARGE: that would be too many. */
status empty_buckets_fill(aggregated *found, const aggregate_request *request, error *err);

#endif
