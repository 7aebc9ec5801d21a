/* How a server may be reached, and whom it may call: TLS, CORS and redirects. */
#ifndef AISLE_API_SERVER_ACCESS_H
#define AISLE_API_SERVER_ACCESS_H

#include "api/exchange.h"
#include "base/arena.h"

/* Starts as {0}: plain HTTP, no CORS headers, and no redirect to another site. */
typedef struct server_access {
    const char *certificate; /* PEM, as is the key */
    const char *private_key;
    slice_list origins;        /* whose pages may call the server; `*` is any */
    slice_list redirect_hosts; /* as http_request has them */
    arena pool;
} server_access;

/* Reads the flags `tls_cert`, `tls_key`, `cors_origin` and `allow_host`. The caller frees *out
 * whatever comes of it. */
status server_access_read(server_access *out, json_object *flags, error *err);
void server_access_free(server_access *self);

/* False, with the reply untouched, unless CORS is on and the request is a browser's preflight. */
bool cors_answer_preflight(http_reply *reply, const server_access *self,
                           const http_request *request);

/* For every reply, once it is written. */
void cors_add_headers(http_reply *reply, const server_access *self, const http_request *request);

#endif
