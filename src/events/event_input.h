/* Reads an event as a caller wrote it, and fills in what the catalog knows of its offer. */
#ifndef AISLE_EVENTS_EVENT_INPUT_H
#define AISLE_EVENTS_EVENT_INPUT_H

#include "events/event.h"
#include "search/reading.h"

typedef struct event_reader {
    reading *within; /* the caller's, whose arena gets the events' text */
    bool is_trusted;
    slice_list sources; /* the only ones that a trusted caller may name; with none, all */
    int64_t oldest;     /* that has not expired */
} event_reader;

/* *out borrows from `given` too. STATUS_INVALID: this event is at fault. Neither the status nor the
 * message depends on which offers the catalog has. */
status event_read(event *out, const event_reader *reader, json_object *given, error *err);

/* For an event that names an offer or a product. If the caller cannot see it, only a trusted
 * caller's event goes on naming it. */
status event_fill_offer(event *item, const event_reader *reader, error *err);

#endif
