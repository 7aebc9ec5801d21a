/* What an engine is asked to work out over the matches of a query, and what it gives back. All of
 * it is exact. An offer with several values of a field is in the group of each. */
#ifndef AISLE_QUERY_AGGREGATION_H
#define AISLE_QUERY_AGGREGATION_H

#include "base/calendar.h"
#include "base/clock.h"
#include "model/decimal.h"
#include "model/moment.h"
#include "query/filter.h"

enum { MOST_GROUPINGS = 6, MOST_COUNTED_FILTERS = 2 };

typedef enum grouping_kind { GROUP_BY_VALUE, GROUP_BY_RANGE, GROUP_BY_CALENDAR } grouping_kind;

typedef struct grouping {
    grouping_kind kind;
    field which;
    bool is_numeric;      /* its values are the same if they are the same number */
    size_t levels;        /* of a category to keep, or zero for all */
    const decimal *edges; /* of ranges, rising. A range has its lower one and not its upper */
    size_t edge_count;
    calendar stretches;
} grouping;

/* As a moment, but in microseconds. */
typedef int64_t fine_moment;

/* Its microseconds past the whole second, also before 1970. */
static inline int64_t fine_moment_fraction(fine_moment time)
{
    int64_t left = moment_seconds(time) % MICROSECONDS_PER_SECOND;

    return left < 0 ? left + MICROSECONDS_PER_SECOND : left;
}

static inline int64_t fine_moment_seconds(fine_moment time)
{
    return (moment_seconds(time) - fine_moment_fraction(time)) / MICROSECONDS_PER_SECOND;
}

typedef struct summed_field {
    field which;
    bool is_time; /* its values are then fine_moments, each held in a decimal */
    bool wants_ends;
    const decimal *percents; /* each asks for the least value that so many are not above */
    size_t percent_count;
} summed_field;

typedef struct counted_field {
    field which;
    bool is_numeric;
    bool is_product; /* instead of any field */
} counted_field;

typedef struct aggregation {
    grouping groupings[MOST_GROUPINGS];
    size_t grouping_count;
    summed_field *summed;
    size_t summed_count;
    counted_field *counted; /* whose distinct values are counted */
    size_t counted_count;
    filter filters[MOST_COUNTED_FILTERS]; /* whose offers are counted in each group */
    size_t filter_count;
    size_t most_groups; /* with more, the search gives STATUS_TOO_LARGE */
} aggregation;

/* One grouping's part of a group. Those without a value have none, which is NULL. */
typedef struct bucket {
    int64_t number; /* how many edges are at or below it, or its start in the calendar */
    slice key;      /* instead, as in text/value_key.h */
    slice spelling;
} bucket;

typedef struct number_summary {
    decimal_sum sum;
    uint64_t count; /* without any, what follows is not set */
    decimal least;
    decimal most;
    const decimal *percentiles;
} number_summary;

/* Its arrays lie beside the aggregation's. */
typedef struct aggregate_group {
    const bucket *buckets[MOST_GROUPINGS];
    uint64_t count;
    uint64_t passed[MOST_COUNTED_FILTERS];
    const number_summary *summaries;
    const uint64_t *distinct;
} aggregate_group;

/* It lives in the search's arena. The groups are in no order, and none is empty. */
typedef struct aggregated {
    aggregate_group *groups;
    size_t count;
    uint64_t unplaced[MOST_GROUPINGS]; /* values that are not the number or time that is needed */
    uint64_t *unsummed;                /* likewise */
} aggregated;

#endif
