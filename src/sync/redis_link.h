/* A connection to Redis. hiredis writes and reads the protocol. libcurl carries it, because
 * Debian's hiredis has no TLS, and because a wait has to end when the run stops. */
#ifndef AISLE_SYNC_REDIS_LINK_H
#define AISLE_SYNC_REDIS_LINK_H

#include "sync/live_run.h"

#ifdef AISLE_HAS_REDIS

#include <curl/curl.h>
#include <hiredis/hiredis.h>

typedef struct redis_link {
    live_run *run;
    char *origin; /* for messages */
    CURL *handle;
    curl_socket_t socket;
    redisReader *reader;
    buffer unsent;
    redisReply *reply; /* the latest */
} redis_link;

/* Logs in to the run's `broker`. The caller closes *out, also after a failure. */
status redis_link_open(redis_link *out, live_run *run, error *err);
void redis_link_close(redis_link *self);

/* Queues a command, whose words end with NULL. Each is sent as it is. */
void redis_link_queue(redis_link *self, const char *const *words);
#define REDIS_QUEUE(link, ...) redis_link_queue(link, (const char *const[]){__VA_ARGS__, NULL})

/* Sends what is queued, and reads `count` replies, of which the last is kept. STATUS_INVALID: Redis
 * refused a command. */
status redis_link_await(redis_link *self, size_t count, error *err);

#endif

#endif
