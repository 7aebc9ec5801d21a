/* Tells browsers and proxies what they may keep, and for how long. */
#ifndef AISLE_API_CACHE_HEADERS_H
#define AISLE_API_CACHE_HEADERS_H

#include "api/routes.h"

typedef struct freshness {
    uint64_t tag; /* the same only for answers that differ in no more than `next` and `took_ms` */
    int64_t holds_until;
    int64_t cursor_until;
    bool is_overtaken; /* by a change, whose purge may get to a proxy before this does */
} freshness;

/* For the 200 of a GET. It becomes a 304 if the caller has it already. */
void cache_headers_allow(http_reply *reply, const route *found, const route_call *call,
                         freshness answer);
void cache_headers_forbid(http_reply *reply);

/* The same for one of the program's own files, which an upgrade may change at any time. */
void cache_headers_revalidate(http_reply *reply, const route_call *call);

/* For a change that was made: a proxy that carries the reply can purge before it passes it on. */
void cache_headers_announce(http_reply *reply, const route *found, const route_call *call);

#endif
