/* Works out a query's aggregation, once every segment has been searched. */
#ifndef AISLE_INDEX_MATCH_AGGREGATE_H
#define AISLE_INDEX_MATCH_AGGREGATE_H

#include "index/search.h"
#include "query/aggregation.h"

/* *out is in the search's arena. It stops early if the search is late. */
status match_aggregate(aggregated **out, search *self, error *err);

#endif
