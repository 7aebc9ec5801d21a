/* A catalog's events as records in an engine. It is derived from the store on first use, is
 * kept in files but for the latest events, and then reads only what is new. Any number of threads
 * may share it. */
#ifndef AISLE_EVENTS_EVENT_INDEX_H
#define AISLE_EVENTS_EVENT_INDEX_H

#include "events/event_settings.h"
#include "query/engine.h"

typedef struct event_index event_index;

/* Borrows the name of the catalog's folder. */
event_index *event_index_new(const char *catalog_folder);
void event_index_free(event_index *self);

typedef struct event_index_terms {
    const char *language;
    int64_t settings_revision;
    int64_t oldest; /* that has not expired */
} event_index_terms;

/* With every event that was stored before the call. The caller releases *out, which is NULL after a
 * failure. */
status event_index_engine(engine **out, event_index *self, const event_index_terms *terms,
                          error *err);

#endif
