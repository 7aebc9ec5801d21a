/* Requests to other servers, through libcurl.
 *
 * Only http and https are spoken, on redirects too. Credentials and the caller's headers go to the
 * first URL's origin alone. A message gives the cause and never the URL or a header: the caller
 * puts in front of it as much of the URL as is safe to show. */
#ifndef AISLE_BASE_HTTP_CLIENT_H
#define AISLE_BASE_HTTP_CLIENT_H

#include "base/buffer.h"

#include <stdatomic.h>

/* Keeps connections open between requests. One thread at a time. */
typedef struct http_client http_client;

/* How long to keep trying. */
typedef struct http_patience {
    int64_t connect_ms; /* 0: 30 s */
    int64_t stall_ms;   /* with no byte moving; 0: 60 s */
    int64_t total_ms;   /* for each attempt; 0: no limit */
    int retries;        /* attempts after the first */
    int64_t pause_ms;   /* before the first retry, and doubled for each one after it; 0: 1 s */
    int64_t longest_pause_ms;     /* a longer Retry-After ends the retries; 0: 60 s */
    const atomic_bool *cancelled; /* or NULL; once true, a request fails within 0.1 s */
} http_patience;

/* Takes the body of a 2xx answer. */
typedef struct http_sink {
    /* Called before each attempt, to drop what a failed one left. */
    status (*restart)(void *context, error *err);
    /* `expected` is the size that the server announced, or 0. A failure ends the request. */
    status (*write)(void *context, slice bytes, uint64_t expected, error *err);
    void *context;
} http_sink;

/* Everything but `url` may be left zero. */
typedef struct http_request {
    const char *url;
    const char *method; /* NULL: GET, which alone follows redirects */
    slice body;
    slice_list headers; /* each `Name: value` */
    const char *user;
    const char *password;
    const char *token;   /* sent as `Authorization: Bearer` */
    const char *ca_file; /* certificates to trust in place of the system's */
    bool allows_ftp;     /* `url` may also be ftp, ftps or sftp */
    bool accepts_gzip;   /* the body may then come compressed, and is passed on so */

    /* Unless NULL, a redirect may leave the first URL's site only for these. Each is `HOST:PORT`,
     * or `HOST` for the usual port of http or https. */
    const slice_list *redirect_hosts;

    /* What an earlier response gave. The answer is then 304 if nothing has changed. */
    const char *etag;
    const char *last_modified;

    uint64_t max_size;     /* of the body; 0: any for a sink, else 64 MiB */
    const http_sink *sink; /* NULL: the body goes to the response */
    http_patience patience;
} http_request;

enum { HTTP_HEADER_SIZE = 256, HTTP_NOT_MODIFIED = 304 };

typedef struct http_response {
    int code; /* of the last attempt: 0 if there was no answer, 200 for a file by FTP */
    int attempts;
    bool is_temporary;      /* after a failure: the same request may succeed later */
    uint64_t size;          /* of the body */
    int64_t retry_after_ms; /* as the server asked, or 0 */
    buffer body;            /* unless a sink took it; of a refusal, the first 64 KiB */

    /* Empty if absent, too long or not printable ASCII, and for a time of modification so recent
     * that another change could have the same. */
    char etag[HTTP_HEADER_SIZE];
    char last_modified[HTTP_HEADER_SIZE];
    char content_type[HTTP_HEADER_SIZE];
} http_response;

http_client *http_client_new(void);
void http_client_free(http_client *client);

/* STATUS_INVALID unless http_send would try this URL. */
status http_check_url(const char *url, bool allows_ftp, error *err);

/* STATUS_INVALID unless the two make one header. */
status http_check_header(slice name, slice value, error *err);

/* Succeeds on a whole 2xx answer, or on the 304 that was asked for. It tries again, whatever the
 * method, after a network failure, a time-out, a cut-off body and the answers 408, 425, 429, 500,
 * 502, 503 and 504. `client` may be NULL. However it ends, the caller frees `out->body`.
 *   STATUS_INVALID    the request is wrong, or the server refused it for good
 *   STATUS_NOT_FOUND  404 or 410
 *   STATUS_TOO_LARGE  the body is past `max_size`
 *   STATUS_TRUNCATED  the body stopped short
 *   STATUS_SYSTEM     any other failure, or it was cancelled */
status http_send(http_response *out, http_client *client, const http_request *request, error *err);

/* For a caller that retries by itself. Waits as http_send would after that many attempts, of which
 * `failed` was the last. False, at once, if there should be no other. */
bool http_wait_to_retry(const http_patience *patience, const http_response *failed, int attempts);

#endif
