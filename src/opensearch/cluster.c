#include "opensearch/cluster.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "base/url.h"
#include "opensearch/node_pool.h"
#include "opensearch/refusal.h"
#include "store/config.h"

#include <pthread.h>

enum {
    CONNECT_MS = 3000,
    FIRST_PAUSE_MS = 100,
    PAUSES_PER_TIMEOUT = 4,
    LARGEST_ANSWER = 1024 * MIB
};

struct cluster {
    cluster_settings settings;
    slice identity;
    slice authorization; /* a header, or empty */
    node_pool *nodes;
    arena strings;
    size_t holders; /* under `open_lock`, as is `next` */
    cluster *next;
};

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static cluster *open_clusters;

static void cluster_free(cluster *self)
{
    node_pool_free(self->nodes);
    arena_free(&self->strings);
    free(self);
}

static status add_cluster(cluster **out, json_object *section, slice catalog_name, slice identity,
                          error *err)
{
    cluster *self = NEW(cluster);
    status result =
        cluster_settings_read(&self->settings, section, catalog_name, &self->strings, err);

    if (result != STATUS_OK) {
        cluster_free(self);
        return result;
    }
    if (self->settings.api_key != NULL)
        self->authorization = slice_of(
            arena_printf(&self->strings, "Authorization: ApiKey %s", self->settings.api_key));
    self->identity = arena_copy(&self->strings, identity);
    self->nodes = node_pool_new(self->settings.urls.count);
    self->next = open_clusters;
    open_clusters = self;
    *out = self;
    return STATUS_OK;
}

status cluster_open(cluster **out, json_object *section, slice catalog_name, error *err)
{
    buffer identity = {0};
    status result = STATUS_OK;

    *out = NULL;
    if (!cluster_is_named(section))
        return STATUS_OK;
    pthread_mutex_lock(&open_lock);
    buffer_append(&identity, catalog_name);
    buffer_append(&identity, json_text(section));
    *out = open_clusters;
    while (*out != NULL && !slice_equals((*out)->identity, buffer_slice(&identity)))
        *out = (*out)->next;
    if (*out == NULL)
        result = add_cluster(out, section, catalog_name, buffer_slice(&identity), err);
    if (*out != NULL)
        (*out)->holders++;
    pthread_mutex_unlock(&open_lock);
    buffer_free(&identity);
    return result;
}

status cluster_open_configured(cluster **out, catalog *target, error *err)
{
    json_object *section;
    status result = config_read(&section, target, "catalog", err);

    *out = NULL;
    if (result == STATUS_OK)
        result = cluster_open(out, json_member(section, "engine"), slice_of(target->name), err);
    json_object_put(section);
    return result;
}

cluster *cluster_retain(cluster *self)
{
    pthread_mutex_lock(&open_lock);
    if (self != NULL)
        self->holders++;
    pthread_mutex_unlock(&open_lock);
    return self;
}

void cluster_release(cluster *self)
{
    if (self == NULL)
        return;
    pthread_mutex_lock(&open_lock);
    if (--self->holders == 0) {
        cluster **link = &open_clusters;

        while (*link != self)
            link = &(*link)->next;
        *link = self->next;
        cluster_free(self);
    }
    pthread_mutex_unlock(&open_lock);
}

const cluster_settings *cluster_settings_of(const cluster *self)
{
    return &self->settings;
}

static int64_t time_left_ms(const cluster_request *request)
{
    if (request->cancelled != NULL && atomic_load(request->cancelled))
        return 0;
    if (request->deadline == 0)
        return INT64_MAX;
    return (request->deadline - clock_microseconds() + MICROSECONDS_PER_MILLISECOND - 1) /
           MICROSECONDS_PER_MILLISECOND;
}

static status exchange(http_response *out, const cluster *self, http_client *client,
                       const char *node_url, const cluster_request *request, error *err)
{
    const cluster_settings *settings = &self->settings;
    const slice headers[] = {request->is_lines ? SLICE("Content-Type: application/x-ndjson")
                                               : SLICE("Content-Type: application/json"),
                             self->authorization};
    int64_t allowed_ms = request->timeout_ms > 0 ? request->timeout_ms : settings->timeout_ms;
    int64_t left_ms = time_left_ms(request);
    int64_t limit_ms = MAXIMUM(MINIMUM(allowed_ms, left_ms), 1);
    const char *usual_method = request->body.length > 0 ? "POST" : "GET";
    char *url = string_format("%s%s", node_url, request->path);
    http_request sent = {
        .url = url,
        .method = request->method != NULL ? request->method : usual_method,
        .body = request->body,
        .headers = {headers, self->authorization.length > 0 ? 2 : 1},
        .user = settings->username,
        .password = settings->password,
        .ca_file = settings->ca_file,
        .max_size = LARGEST_ANSWER,
        .patience = {.connect_ms = MINIMUM(CONNECT_MS, limit_ms),
                     .stall_ms = limit_ms,
                     .total_ms = limit_ms,
                     .cancelled = request->cancelled},
    };
    status result = http_send(out, client, &sent, err);

    free(url);
    return result;
}

static void name_node(const cluster *self, const char *node_url, bool has_answered, error *err)
{
    char *origin = url_origin(node_url);
    json_object *secrets = json_object_new_object();

    json_set_string(secrets, "password", self->settings.password);
    json_set_string(secrets, "secret", self->settings.api_key);
    secrets_hide(err, NULL, secrets);
    error_prefix(
        err, has_answered ? "the cluster at %s " : "no answer from the cluster at %s: ", origin);
    json_object_put(secrets);
    free(origin);
}

/* What a failed exchange means for the request, and for the node. */
static status judge(node_outcome *outcome, const cluster_answer *answer, bool is_temporary,
                    const cluster_request *request, error *err)
{
    int code = answer->code;

    if (code >= 300) {
        if (code == CODE_BAD_GATEWAY || code == CODE_UNAVAILABLE || code == CODE_GATEWAY_TIMEOUT)
            *outcome = NODE_AILING;
        return refusal_explain(answer, err);
    }
    if (time_left_ms(request) <= 0) {
        bool is_cancelled = request->cancelled != NULL && atomic_load(request->cancelled);

        *outcome = is_cancelled ? NODE_UNTESTED : NODE_AILING;
        return STATUS_LATE;
    }
    *outcome = NODE_AILING;
    return is_temporary ? STATUS_UNAVAILABLE : STATUS_SYSTEM;
}

static status try_node(cluster_answer *out, cluster *self, size_t number,
                       const cluster_request *request, error *err)
{
    const char *node_url = self->settings.urls.items[number].data;
    http_client *client = node_pool_borrow(self->nodes, number);
    node_outcome outcome = NODE_WELL;
    http_response response;
    status result = exchange(&response, self, client, node_url, request, err);

    buffer_free(&out->body);
    *out = (cluster_answer){response.code, response.body, response.retry_after_ms};
    if (result != STATUS_OK) {
        out->code = response.code >= 300 ? response.code : 0;
        result = judge(&outcome, out, response.is_temporary, request, err);
        name_node(self, node_url, out->code != 0, err);
    }
    node_pool_give_back(self->nodes, number, client, outcome);
    return result;
}

/* A busy cluster is busy through every node, so a 429 waits for the next round. */
static bool another_node_may_do(status result, int code)
{
    return result == STATUS_UNAVAILABLE ? code != CODE_TOO_MANY_REQUESTS
                                        : result == STATUS_SYSTEM && code == 0;
}

static status try_nodes(cluster_answer *out, cluster *self, const cluster_request *request,
                        error *err)
{
    size_t count = self->settings.urls.count;
    size_t *order = NEW_ARRAY(size_t, count);
    size_t tried = 0;
    status result;

    node_pool_order(order, self->nodes);
    do
        result = try_node(out, self, order[tried++], request, err);
    while (tried < count && another_node_may_do(result, out->code) && time_left_ms(request) > 0);
    free(order);
    return result;
}

bool cluster_wait_to_retry(const cluster *self, const cluster_request *request,
                           const cluster_answer *failed, int attempts)
{
    int64_t left_ms = time_left_ms(request);
    int64_t longest_ms = MINIMUM(self->settings.timeout_ms / PAUSES_PER_TIMEOUT, left_ms / 2);
    http_patience patience = {.retries = attempts,
                              .pause_ms = FIRST_PAUSE_MS,
                              .longest_pause_ms = longest_ms,
                              .cancelled = request->cancelled};
    http_response asked = {.is_temporary = true,
                           .retry_after_ms = MINIMUM(failed->retry_after_ms, longest_ms)};

    return longest_ms > 0 && http_wait_to_retry(&patience, &asked, attempts);
}

status cluster_send(cluster_answer *out, cluster *self, const cluster_request *request, error *err)
{
    int rounds = 0;
    status result;

    out->code = 0;
    if (time_left_ms(request) <= 0)
        return error_set(err, STATUS_LATE, "there was no time left to ask the cluster");
    do
        result = try_nodes(out, self, request, err);
    while (result == STATUS_UNAVAILABLE && ++rounds <= request->retries &&
           cluster_wait_to_retry(self, request, out, rounds));
    return result;
}

status cluster_call(json_object **out, cluster *self, const cluster_request *request, error *err)
{
    cluster_answer answer = {0};
    status result = cluster_send(&answer, self, request, err);

    if (out != NULL)
        *out = NULL;
    if (result == STATUS_OK && out != NULL &&
        json_parse(out, buffer_slice(&answer.body), err) != STATUS_OK)
        result = error_set(err, STATUS_SYSTEM,
                           "the cluster's answer is not JSON; check that catalog.engine.urls names "
                           "its nodes, which usually listen on port 9200");
    buffer_free(&answer.body);
    return result;
}
