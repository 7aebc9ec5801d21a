/* The built-in reports on events. docs/events.md defines their columns. */
#ifndef AISLE_EVENTS_EVENT_REPORT_H
#define AISLE_EVENTS_EVENT_REPORT_H

#include "events/event_service.h"

#define EVENT_REPORT_NAMES "top-queries, no-results, by-query, by-category or by-merchant"

/* Ends with a NULL name. */
extern const search_parameter event_report_parameters[];

/* For the operator: no key's scope is applied. It writes
 *
 *   {"report", "since", "until", "channel", "total", "columns": [NAME], "rows": [{NAME: value}]} */
status event_report_write(buffer *out, event_service *service, const read_request *request,
                          slice name, error *err);

#endif
