/* One HTTP request and its reply, apart from the sockets that carry them. */
#ifndef AISLE_API_EXCHANGE_H
#define AISLE_API_EXCHANGE_H

#include "api/request_record.h"
#include "base/json.h"
#include "base/shared_text.h"

enum {
    HTTP_OK = 200,
    HTTP_CREATED = 201,
    HTTP_ACCEPTED = 202,
    HTTP_NO_CONTENT = 204,
    HTTP_UNCHANGED = 304,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_CONFLICT = 409,
    HTTP_GONE = 410,
    HTTP_PRECONDITION_FAILED = 412,
    HTTP_CONTENT_TOO_LARGE = 413,
    HTTP_URI_TOO_LONG = 414,
    HTTP_MISDIRECTED = 421,
    HTTP_PRECONDITION_REQUIRED = 428,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_INTERNAL_ERROR = 500,
    HTTP_UNAVAILABLE = 503,
};

typedef struct http_request {
    slice method;
    slice target; /* the path and the query string, still percent-encoded */
    slice body;
    const char *(*find_header)(void *connection, const char *name);
    void *connection;
    request_record *record;
    const struct spool *upload; /* has the body instead, for a route that takes a file */
} http_request;

/* Empty if there is none. The name's letter case does not matter. */
static inline slice http_request_header(const http_request *request, const char *name)
{
    return slice_of(request->find_header(request->connection, name));
}

/* Whether its path is one of Algolia's protocol, be there such a route or not. */
static inline bool http_request_is_for_algolia(const http_request *request)
{
    return slice_starts_with(request->target, SLICE("/1/"));
}

/* A connection keeps one reply, so that its body's memory serves request after request. */
typedef struct http_reply {
    unsigned code;
    const char *content_type;
    buffer headers; /* the others: name, value, name, value, each with a terminator */
    buffer body;
    const struct cached_bytes *lender; /* unless NULL, it holds what is sent in place of `body` */
    shared_text *shared;               /* likewise */
    slice lent;
} http_reply;

static inline slice http_reply_content(const http_reply *reply)
{
    return reply->lender != NULL || reply->shared != NULL ? reply->lent
                                                          : buffer_slice(&reply->body);
}

/* Once the reply is sent, or never will be. */
void http_reply_return_lent(http_reply *reply);

/* Control characters in the value become spaces. */
void http_reply_add_header(http_reply *reply, const char *name, const char *value);

/* Makes the report the body if `outcome` is STATUS_OK. Puts the report, and returns `outcome`. */
status http_reply_json(http_reply *reply, status outcome, json_object *report);

/* Where the server tells its operator what callers must not see. Called from any thread. */
typedef void (*http_logger)(const char *message);

#endif
