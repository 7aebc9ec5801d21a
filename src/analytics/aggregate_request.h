/* An aggregation's parameters, checked and compiled. It lives in the reading's arena. */
#ifndef AISLE_ANALYTICS_AGGREGATE_REQUEST_H
#define AISLE_ANALYTICS_AGGREGATE_REQUEST_H

#include "query/aggregation.h"
#include "search/search_request.h"

enum {
    MOST_NAMED_GROUPINGS = 3,
    MOST_SUMMED_FIELDS = 8,
    MOST_COUNTED_FIELDS = 4,
    MOST_PERCENTILES = 20,
    MOST_BUCKETS = 100000,         /* in an answer */
    MOST_RANKED_BUCKETS = 1000000, /* of which `limit` takes the first */
    MOST_RESULT_COLUMNS = 80,
};

typedef enum result_kind {
    RESULT_BUCKET,
    RESULT_PRICE_CURRENCY,
    RESULT_COUNT,
    RESULT_DISTINCT,
    RESULT_SUM,
    RESULT_LEAST,
    RESULT_MOST,
    RESULT_MEAN,
    RESULT_PERCENTILE,
    RESULT_PASSED,
    RESULT_RATIO,
} result_kind;

typedef struct result_column {
    slice name;
    result_kind kind;
    size_t of;         /* which of the aggregation's groupings, fields or filters */
    size_t percentile; /* which of that field's */
} result_column;

typedef struct result_order {
    size_t column;
    bool descending;
} result_order;

/* Of a calendar, in instants. Either may be NO_BOUND. */
typedef struct time_span {
    int64_t since;
    int64_t until; /* not included */
} time_span;

#define NO_BOUND INT64_MIN

typedef struct aggregate_request {
    reading *within;
    search_request search; /* which offers */
    aggregation wanted;
    size_t named_groupings; /* the rest keep currencies apart */
    time_zone *zone;
    size_t bounded; /* the grouping that `span` is of */
    time_span span;
    result_column columns[MOST_RESULT_COLUMNS];
    size_t column_count;
    result_order order[SORT_MAX_TERMS];
    size_t order_count;
    size_t limit;
    size_t places; /* of means and ratios */
    bool fills;
} aggregate_request;

/* The caller frees *out whatever comes of it. */
status aggregate_request_read(aggregate_request *out, reading *within, json_object *parameters,
                              error *err);
void aggregate_request_free(aggregate_request *request);

/* The rest is for the files that read its parts. */

/* *name is the one that results have for it. */
status aggregate_request_field(field *out, slice *name, const aggregate_request *request,
                               const char *parameter, slice typed, error *err);

/* Built-in prices and times count as declared. */
declared_type aggregate_request_type(const aggregate_request *request, field which);

/* One that is there already is not added again. */
status aggregate_request_add_column(aggregate_request *request, result_column added,
                                    const char *parameter, error *err);

status groupings_read(aggregate_request *request, json_object *parameters, error *err);

/* Has it grouped by the field's currency too, if the field is money and has several. */
status groupings_keep_currencies_apart(aggregate_request *request, field which,
                                       const char *parameter, error *err);

status measures_read(aggregate_request *request, json_object *parameters, error *err);

#endif
