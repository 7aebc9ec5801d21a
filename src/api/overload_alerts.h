/* Tells the log and a catalog's webhook of a key that is shed again and again, from a thread of its
 * own. */
#ifndef AISLE_API_OVERLOAD_ALERTS_H
#define AISLE_API_OVERLOAD_ALERTS_H

#include "api/exchange.h"

typedef struct overload_alerts overload_alerts;

/* `data_folder` must outlive it. */
overload_alerts *overload_alerts_new(const char *data_folder, http_logger log);

/* Gives up on those that are not sent yet. */
void overload_alerts_free(overload_alerts *self);

/* `tripped_by` is the request whose response time was the last straw. Never waits. */
void overload_alerts_raise(overload_alerts *self, slice catalog_name,
                           const request_record *tripped_by);

#endif
