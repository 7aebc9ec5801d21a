/* Requests to a catalog's OpenSearch or Elasticsearch cluster, from any number of threads.
 *
 * Nodes take turns, over connections that stay open. One that fails is passed over for a while, and
 * the request goes on to the next. A message names the node and gives the cluster's own reason. */
#ifndef AISLE_OPENSEARCH_CLUSTER_H
#define AISLE_OPENSEARCH_CLUSTER_H

#include "opensearch/cluster_settings.h"
#include "store/catalog.h"

#include <stdatomic.h>

typedef struct cluster cluster;

/* From `catalog.engine` as written. Nothing is sent. The caller releases *out, which is NULL after
 * a failure and if the section names no cluster. While one is held, the same settings and catalog
 * give the same pointer, so callers share connections and can tell a change by comparing. */
status cluster_open(cluster **out, json_object *section, slice catalog_name, error *err);

/* The same from the catalog's stored configuration. */
status cluster_open_configured(cluster **out, catalog *target, error *err);

cluster *cluster_retain(cluster *self);
void cluster_release(cluster *self);

const cluster_settings *cluster_settings_of(const cluster *self);

/* Everything but `path` may be left zero. It may be sent more than once, so it has to bear that. */
typedef struct cluster_request {
    const char *method; /* NULL: GET, or POST if there is a body. Not HEAD */
    const char *path;   /* from the first slash, with any query, already percent-encoded */
    slice body;
    bool is_lines;      /* the body is NDJSON, for _bulk and _msearch */
    int64_t deadline;   /* for all attempts together, on clock_microseconds */
    int64_t timeout_ms; /* for each attempt, in place of the settings' */
    int retries; /* each node gets one attempt at once; these are further rounds, with back-off */
    const atomic_bool *cancelled;
} cluster_request;

/* For work that nobody is waiting on: about half a minute of back-off. */
enum { CLUSTER_PATIENT_RETRIES = 9 };

/* Starts as {0}, and may be used again. However a request ends, the caller frees `body`. */
typedef struct cluster_answer {
    int code; /* of the last attempt, or zero if nothing came */
    buffer body;
    int64_t retry_after_ms; /* as the cluster asked, or zero */
} cluster_answer;

/* Succeeds on a whole 2xx answer.
 *   STATUS_UNAVAILABLE  worth trying later: no node answered in time, or with 408, 429 or a 5xx
 *   STATUS_LATE         the deadline passed, or it was cancelled
 *   STATUS_NOT_FOUND    404
 *   STATUS_CONFLICT     409, or what was to be created exists
 *   STATUS_TOO_LARGE    413
 *   STATUS_SYSTEM       any other refusal, credentials and certificates included */
status cluster_send(cluster_answer *out, cluster *self, const cluster_request *request, error *err);

/* The same, with the answer parsed. `out` may be NULL; else the caller puts *out, which is NULL
 * after a failure. */
status cluster_call(json_object **out, cluster *self, const cluster_request *request, error *err);

/* For a caller that retries by itself: backs off as cluster_send would after that many attempts.
 * False if the request is cancelled or has no time left. */
bool cluster_wait_to_retry(const cluster *self, const cluster_request *request,
                           const cluster_answer *failed, int attempts);

/* Appends `TYPE: REASON` and the deepest cause, from the member `error` of an answer or an item. */
void cluster_write_reason(buffer *out, json_object *failure);

/* STATUS_UNAVAILABLE if the answer of a search, count or refresh timed out or had a shard fail. */
status cluster_check_whole(json_object *answer, error *err);

#endif
