/* Stores one catalog's events. Batches that come while a commit is under way share the next one.
 * Any number of threads may share a writer. */
#ifndef AISLE_EVENTS_EVENT_WRITER_H
#define AISLE_EVENTS_EVENT_WRITER_H

#include "events/event.h"

typedef struct event_writer event_writer;

/* Borrows the name of the catalog's folder. The database is made with the first event. */
event_writer *event_writer_new(const char *catalog_folder);
void event_writer_free(event_writer *self);

typedef struct event_batch {
    const event *items;
    size_t count;
    bool is_capped;
    int64_t day; /* these two if it is capped */
    int64_t most_in_day;

    size_t added;     /* this and the next are set by the writer */
    bool is_over_cap; /* and so nothing of it was stored */
} event_batch;

/* Returns once the batch is durable. */
status event_writer_commit(event_writer *self, event_batch *batch, error *err);

#endif
