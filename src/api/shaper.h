/* The stage that settles how a read is answered: its format, its version and its feature flags. */
#ifndef AISLE_API_SHAPER_H
#define AISLE_API_SHAPER_H

#include "api/formats.h"
#include "search/response_shape.h"

/* What was settled for one request. It starts as {0}. */
typedef struct shaping {
    answer_format format;
    response_shape shape;
} shaping;

struct route;
struct route_call;

/* Whether the route reads a catalog, and so takes `format`. */
bool shaping_applies(const struct route *found);

/* Once the key is known and the parameters are read. It sets the request's shape and shape_hash. */
status shaping_begin(shaping *out, const struct route *found, struct route_call *call, error *err);

/* For every reply, whether or not shaping_begin was reached: puts it in its format if it is not
 * yet, and adds the version's headers. */
void shaping_end(shaping *self, http_reply *reply, const http_request *request);

#endif
