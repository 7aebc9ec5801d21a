/* Puts the groups in the order of the request's `sort`, and then of their buckets. */
#ifndef AISLE_ANALYTICS_RESULT_ORDER_H
#define AISLE_ANALYTICS_RESULT_ORDER_H

#include "analytics/aggregate_request.h"

/* The groups' numbers, in the reading's arena. Missing values come last, either way. */
const uint32_t *results_order(const aggregated *found, const aggregate_request *request);

#endif
