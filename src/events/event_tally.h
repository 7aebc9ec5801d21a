/* The counts that reports are made from, for each query, category or merchant. */
#ifndef AISLE_EVENTS_EVENT_TALLY_H
#define AISLE_EVENTS_EVENT_TALLY_H

#include "base/arena.h"
#include "base/string_table.h"
#include "events/event_store.h"

typedef enum tally_subject {
    TALLY_QUERIES,
    TALLY_EMPTY_QUERIES, /* only the searches that found nothing */
    TALLY_QUERY_OUTCOMES,
    TALLY_CATEGORIES,
    TALLY_MERCHANTS,
} tally_subject;

typedef enum tally_count {
    COUNT_SEARCHES = EVENT_SEARCH,
    COUNT_VIEWS = EVENT_VIEW,
    COUNT_CLICKS = EVENT_CLICK,
    COUNT_CLICK_OUTS = EVENT_CLICK_OUT,
    COUNT_PURCHASES = EVENT_PURCHASE,
    COUNT_ALL_CLICKS, /* of both types */
    COUNT_VISITORS,
    COUNT_NO_RESULTS,
    COUNT_CLICKED_SEARCHES,
    COUNT_CONVERTED_SEARCHES,
    TALLY_COUNTS,
} tally_count;

typedef struct tally_row {
    slice name; /* as it was first spelled */
    int64_t counts[TALLY_COUNTS];
} tally_row;

typedef struct tally_request {
    tally_subject subject;
    int64_t since;
    int64_t until;
    slice channel;    /* empty for all */
    int64_t deadline; /* on clock_microseconds, or zero */
} tally_request;

/* Starts as {0}. */
typedef struct event_tally {
    VECTOR(tally_row) rows; /* in no order */
    string_table keys;      /* beside the rows */
    arena names;
} event_tally;

/* The caller frees *out whatever comes of it. STATUS_LATE: the deadline has passed. */
status event_tally_count(event_tally *out, database *store, const tally_request *wanted,
                         error *err);
void event_tally_free(event_tally *self);

#endif
