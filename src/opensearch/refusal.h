/* What it means when a cluster refuses a request, or one item of it. */
#ifndef AISLE_OPENSEARCH_REFUSAL_H
#define AISLE_OPENSEARCH_REFUSAL_H

#include "opensearch/cluster.h"

enum {
    CODE_UNAUTHORIZED = 401,
    CODE_FORBIDDEN = 403,
    CODE_NOT_FOUND = 404,
    CODE_REQUEST_TIMEOUT = 408,
    CODE_CONFLICT = 409,
    CODE_TOO_LARGE = 413,
    CODE_TOO_MANY_REQUESTS = 429,
    CODE_BAD_GATEWAY = 502,
    CODE_UNAVAILABLE = 503,
    CODE_GATEWAY_TIMEOUT = 504,
};

/* As cluster_send lists them. */
status refusal_status(int code);

/* Writes `answered CODE: REASON`, for an answer that is no 2xx. */
status refusal_explain(const cluster_answer *answer, error *err);

#endif
