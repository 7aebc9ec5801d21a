/* Exact counts, sums and other figures of a catalog, by group. */
#ifndef AISLE_ANALYTICS_AGGREGATE_H
#define AISLE_ANALYTICS_AGGREGATE_H

#include "search/reading.h"

/* From which flags, help and the OpenAPI file are made. Ends with a NULL name. */
extern const search_parameter aggregate_parameters[];

/* Writes {"release", "total", "buckets", "columns": [NAME...], "rows": [{NAME: VALUE}...],
 * "warnings", "took_ms"}, as the functions of search/service.h write their answers. */
status aggregate_run(buffer *out, search_service *service, const read_request *request, error *err);

/* The same of whichever view the reading holds. */
status aggregate_answer(buffer *out, reading *within, json_object *parameters, error *err);

#endif
