/* The socket that a server accepts connections on. */
#ifndef AISLE_API_LISTENER_H
#define AISLE_API_LISTENER_H

#include "api/server_access.h"

#include <stdbool.h>

enum { LISTENER_URL_SIZE = 300 };

typedef struct listener {
    int socket;                  /* -1 once closed, or handed to a server */
    char url[LISTENER_URL_SIZE]; /* http://HOST:PORT, with the port that was really bound */
    bool is_loopback;
    server_access access; /* set before it is opened, and freed when it is closed */
} listener;

/* `address` is HOST:PORT, with an IPv6 host in brackets. Port 0 picks a free one. STATUS_INVALID:
 * the address is malformed. The caller closes *out, also after a failure. */
status listener_open(listener *out, const char *address, error *err);
void listener_close(listener *opened);

#endif
