/* An event as a record, which filters and aggregations work on. */
#ifndef AISLE_EVENTS_EVENT_RECORD_H
#define AISLE_EVENTS_EVENT_RECORD_H

#include "base/arena.h"
#include "events/event.h"
#include "model/field_schema.h"
#include "model/offer.h"

extern const field_schema event_record_schema;

/* Starts as {0}. */
typedef struct event_record {
    offer made;
    VECTOR(attribute) attributes;
    arena text;
    buffer scratch;
} event_record;

/* It borrows from the event, and lasts until the next call. */
const offer *event_record_make(event_record *self, const event *item);
void event_record_free(event_record *self);

#endif
