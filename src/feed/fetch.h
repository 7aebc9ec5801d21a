/* Downloads a feed. base/url.h gives a URL's host, and a form of it that is fit to print. */
#ifndef AISLE_FEED_FETCH_H
#define AISLE_FEED_FETCH_H

#include "base/http_client.h"
#include "base/json.h"
#include "base/progress.h"
#include "base/url.h"

/* True for any `scheme://`, so that fetch_feed can say which schemes there are. */
bool fetch_is_url(const char *location);

/* Checks these members of a source's settings, and ignores the others:
 *   auth      {"user", "password"} or {"token"}
 *   headers   {"Name": "value"}
 *   timeout   for each attempt: a duration, or seconds (30m)
 *   retries   0 to 10 (2)
 *   max_size  a size, or bytes (no limit)
 *   ca_file   certificates to trust in place of the system's
 * `settings` may be NULL. A value with `${` in it
 * passes, since fetch_feed checks again once the caller has expanded it. */
status fetch_check_settings(json_object *settings, error *err);

typedef struct fetch_request {
    const char *url;
    const char *name;      /* for messages, or NULL for the printable URL */
    const char *path;      /* the file to write */
    json_object *settings; /* or NULL */

    /* From the result of the download that the caller still has. Each may be NULL or empty. */
    const char *etag;
    const char *last_modified;

    const slice_list *redirect_hosts; /* as in http_request */
    const atomic_bool *cancelled;     /* or NULL */
    const progress *reporter;         /* or NULL */
} fetch_request;

typedef struct fetch_result {
    bool is_modified; /* if not, there is no file at `path` */
    uint64_t size;
    char etag[HTTP_HEADER_SIZE]; /* to send next time; each may be empty */
    char last_modified[HTTP_HEADER_SIZE];
} fetch_result;

/* A failure leaves no file, and its message starts with the printable URL. A body that is cut off,
 * is past max_size or is a web page is a failure. The statuses are those of http_send. Any number
 * of threads may call this at once. */
status fetch_feed(fetch_result *out, const fetch_request *request, error *err);

#endif
