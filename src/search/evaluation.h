/* Measures a catalog's ranking against judgments, under one section `search` or two. */
#ifndef AISLE_SEARCH_EVALUATION_H
#define AISLE_SEARCH_EVALUATION_H

#include "search/judgments.h"
#include "search/service.h"
#include "search/view.h"

typedef struct evaluation_options {
    const judgments *table;
    size_t depth;           /* how many hits of each query count */
    json_object *candidate; /* unless NULL, a checked section to measure in place of the live one */
    int64_t against;        /* the revision to compare with, or SEARCH_LATEST */
} evaluation_options;

/* The request's parameters are an object, whose `q` is set for each query in turn. No other
 * thread uses the service meanwhile. The caller puts *report, which is NULL after a
 * failure:
 *
 *   {"k", "release", "queries", "judgments", "unrated", "replaced", "ndcg", "recall",
 * "zero_result_rate", "by_query": [{"query", "ndcg", "recall", "total"}], "missing": ["id"],
 * "warnings"}
 *
 * With a candidate or a revision it also has "helped" and "hurt", and the report and each query
 * have a "baseline" with the same figures. Where no rating is above zero, they are `null`. */
status evaluation_run(json_object **report, search_service *service, const read_request *request,
                      const evaluation_options *options, error *err);

#endif
