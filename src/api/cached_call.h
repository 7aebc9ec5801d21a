/* One request's way through the cache, and the headers and compression of whatever it gets. */
#ifndef AISLE_API_CACHED_CALL_H
#define AISLE_API_CACHED_CALL_H

#include "api/routes.h"

/* It starts as {0}. */
typedef struct cached_call {
    answer_cache *cache; /* NULL unless the request has a key for it */
    buffer name;
    cache_query wanted;
    read_trace trace;
    bool is_hit;
    bool is_compressed;
} cached_call;

/* Once the parameters are read. True if the reply is now the cached answer. */
bool cached_call_find(cached_call *self, http_reply *reply, const route *found, route_call *call);

/* The same, just before the route answers. After false, identical requests wait for this one, so it
 * must not itself wait in a queue, where it would hold up other keys. */
bool cached_call_claim(cached_call *self, http_reply *reply);

/* For every reply, once it is whole. `found` may be NULL. */
void cached_call_finish(cached_call *self, http_reply *reply, const route *found,
                        const route_call *call);

#endif
