/* Serves the API over HTTP/1.1, through libmicrohttpd.
 *
 * Each connection has a thread. The kernel then spreads busy connections over the cores, and a slow
 * query delays nobody who shares an event loop with it. Lanes bound how many of them work at once.
 */
#ifndef AISLE_API_SERVER_H
#define AISLE_API_SERVER_H

#include "api/backend.h"
#include "api/listener.h"

typedef struct http_server http_server;

/* Takes over the listener's socket. The process must ignore SIGPIPE, and `from` must outlive the
 * server. The caller stops *out, which is NULL after a failure. */
status http_server_start(http_server **out, listener *entrance, const backend *from, error *err);

/* Refuses new connections, gives the requests under way until the drain timeout to finish, and
 * frees the server. A slow call that has begun is waited for. */
void http_server_stop(http_server *server);

#endif
