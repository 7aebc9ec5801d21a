/* The last hour of shoppers' requests to each catalog, by the minute. Counting one takes a hash of
 * the catalog's name and an atomic addition. Any number of threads may share it. */
#ifndef AISLE_API_TRAFFIC_H
#define AISLE_API_TRAFFIC_H

#include "base/json.h"

typedef struct traffic traffic;

traffic *traffic_new(void);
void traffic_free(traffic *self);

/* The times are on clock_microseconds. A catalog is counted from its first success on, so that
 * names which callers make up take no memory. */
void traffic_add(traffic *self, slice catalog_name, unsigned code, int64_t started, int64_t ended);

/* {"since", FIGURES, "minutes": [{"at", FIGURES}]} for the hour up to `now`, oldest first. FIGURES
 * are "requests", "refused", "errors", "p50_ms", "p95_ms" and "p99_ms". The caller puts it. */
json_object *traffic_report(traffic *self, slice catalog_name, int64_t now);

#endif
