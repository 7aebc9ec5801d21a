/* One thing that a shopper did. An event borrows all its text, and empty text means no value. */
#ifndef AISLE_EVENTS_EVENT_H
#define AISLE_EVENTS_EVENT_H

#include "model/money.h"

/* The numbers are stored. */
typedef enum event_type {
    EVENT_SEARCH,
    EVENT_VIEW,
    EVENT_CLICK,
    EVENT_CLICK_OUT, /* to the merchant's own site */
    EVENT_PURCHASE,
    EVENT_TYPE_COUNT,
} event_type;

enum { EVENT_NO_COUNT = -1 };

typedef struct event {
    int64_t number; /* given by the store: it rises with arrival, and is never used again */
    slice id;
    event_type type;
    int64_t time; /* seconds since 1970 */
    slice visitor;
    slice channel;
    slice query;     /* in lower case, with single spaces */
    slice search_id; /* of the search that led to it */
    int64_t results; /* this and the next two may be EVENT_NO_COUNT */
    int64_t position;
    int64_t quantity;
    amount amount;
    bool is_refund; /* a purchase whose amount was paid back; it counts only in aggregations */
    currency currency;
    bool is_trusted; /* it came with a write key, or from the operator */

    slice source; /* this and the next name the offer, which need not be in the catalog */
    slice offer_id;
    slice product; /* this and the next two are as they were when the event came */
    slice brand;
    slice category;
} event;

/* An event with no values. */
#define EVENT_EMPTY                                                                                \
    ((event){.results = EVENT_NO_COUNT,                                                            \
             .position = EVENT_NO_COUNT,                                                           \
             .quantity = EVENT_NO_COUNT,                                                           \
             .amount = AMOUNT_NONE})

const char *event_type_name(event_type type);

/* All but the number, id and time, which have columns of their own. */
void event_pack(buffer *out, const event *item);

/* False if the bytes are damaged. *out borrows from them. */
bool event_unpack(event *out, slice packed);

#endif
