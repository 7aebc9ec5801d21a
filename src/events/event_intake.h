/* Takes batches of events, from HTTP and from commands. */
#ifndef AISLE_EVENTS_EVENT_INTAKE_H
#define AISLE_EVENTS_EVENT_INTAKE_H

#include "events/event_service.h"

enum { EVENTS_PER_BATCH = 100000, EVENTS_PER_PUBLIC_BATCH = 100 };

typedef struct event_sender {
    const read_request *request; /* the catalog, the time and what the sender may see */
    bool is_trusted;             /* it may write, so the public's bounds do not hold for it */
    slice_list sources;          /* of a trusted one: the only ones; with none, all */
    uint64_t client;             /* of any other: equal for requests that share a rate */
    int64_t seconds_to_wait;     /* set along with STATUS_UNAVAILABLE, if it has sent too many */
} event_sender;

/* `events` is an array of what POST /events takes. Those without a fault are durable on return. The
 * caller puts *report, which is NULL after a failure:
 *
 *   {"accepted", "duplicates", "errors": [{"index", "message"}]} */
status events_add(json_object **report, event_service *service, event_sender *sender,
                  json_object *events, error *err);

/* The same for the operator, who has nothing open. */
status events_load(json_object **report, const char *data_folder, const char *catalog_name,
                   json_object *events, error *err);

#endif
