#ifndef AISLE_EVENTS_EVENT_AGGREGATE_H
#define AISLE_EVENTS_EVENT_AGGREGATE_H

#include "events/event_service.h"

/* As aggregate_run, but of the events if the parameter `from` says so. */
status aggregate_catalog_or_events(buffer *out, event_service *service, const read_request *request,
                                   error *err);

#endif
