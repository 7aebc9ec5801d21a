/* The segments that hold a catalog's events, in order of arrival: first those in files, and then a
 * tail in memory, which together is less than a full one. One thread at a time. */
#ifndef AISLE_EVENTS_EVENT_SEGMENTS_H
#define AISLE_EVENTS_EVENT_SEGMENTS_H

#include "events/event_files.h"
#include "index/generation.h"

/* What is kept beside each segment. */
typedef struct event_stretch {
    int64_t after;    /* it has the events that follow this number, up to the next stretch's */
    int64_t earliest; /* of those that are live */
    const int64_t *times;
    int64_t *own_times; /* the times are in this or in the next */
    container beside;
} event_stretch;

/* Starts as {0}. It goes with a generation, which has a part for each stretch. */
typedef struct event_segments {
    VECTOR(event_stretch) stretches;
    int64_t last_filed; /* the number that the tail follows */
    int64_t last_number;
} event_segments;

static inline void event_stretch_close(event_stretch *self)
{
    free(self->own_times);
    container_close(&self->beside);
}

typedef struct event_supply {
    database *store;
    const event_files *files;
    const char *language;
    int64_t last_stored;
} event_supply;

/* Adds the events that are new, expired or not: from files where there are some, else from the
 * store. After a failure, neither `self` nor `parts` is of any more use. */
status event_segments_extend(event_segments *self, generation *parts, const event_supply *supply,
                             error *err);

#endif
