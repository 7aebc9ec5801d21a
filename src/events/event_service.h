/* What a process keeps open for the events of a data folder's catalogs. Any number of threads may
 * share a service. */
#ifndef AISLE_EVENTS_EVENT_SERVICE_H
#define AISLE_EVENTS_EVENT_SERVICE_H

#include "base/rate_meter.h"
#include "events/event_index.h"
#include "events/event_settings.h"
#include "events/event_writer.h"
#include "search/reading.h"

typedef struct event_service event_service;

/* Borrows both. */
event_service *event_service_new(search_service *catalogs, const char *data_folder);

/* For a command: one with a search service of its own. *out is NULL after a failure. */
status event_service_open(event_service **out, const char *data_folder, error *err);

/* Accepts NULL. */
void event_service_free(event_service *self);

search_service *event_service_catalogs(const event_service *self);

/* One request's hold on a catalog's events. */
typedef struct event_access {
    reading within; /* of the catalog itself */
    event_settings settings;
    const char *folder;
    event_writer *writer;
    event_index *index;
} event_access;

/* The caller ends out->within whatever comes of it. */
status event_access_begin(event_access *out, event_service *service, const read_request *request,
                          error *err);

/* Clients have no entry of their own: each has one of a fixed number of buckets, by a secret hash.
 * So nothing is kept that tells who called, and no number of them takes more memory. */
rate_bucket *event_service_bucket(event_service *self, slice catalog_name, uint64_t client);

#endif
