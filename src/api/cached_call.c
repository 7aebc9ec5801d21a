#include "api/cached_call.h"

#include "api/cache_headers.h"
#include "api/compression.h"
#include "query/filter_identity.h"

enum { LONGEST_SPELLING = 4 * KIB, USUAL_NAME_BYTES = 512 };

/* An entry is this head and the body. The routes that are cached set no headers. */
typedef struct stored_head {
    read_trace trace;
    const char *content_type;
    bool is_compressed;
} stored_head;

static bool is_get(const http_request *request)
{
    return slice_is(request->method, "GET") || slice_is(request->method, "HEAD");
}

static bool take(cached_call *self, http_reply *reply, const cached_bytes *kept)
{
    stored_head head;

    if (kept == NULL)
        return false;
    memcpy(&head, kept->bytes.data, sizeof head);
    reply->content_type = head.content_type;
    reply->lent = slice_after(kept->bytes, sizeof head);
    reply->lender = kept;
    self->trace = head.trace;
    self->is_compressed = head.is_compressed;
    self->is_hit = true;
    return true;
}

static void keep(const cached_call *self, const http_reply *reply, cached_kind kind)
{
    const stored_head head = {self->trace, reply->content_type, self->is_compressed};
    const slice parts[] = {{(const char *)&head, sizeof head}, http_reply_content(reply)};
    const cache_query where = {kind, self->wanted.name, self->wanted.version,
                               .now = self->wanted.now};

    answer_cache_add(self->cache, &where, (slice_list){parts, COUNT_OF(parts)},
                     MINIMUM(self->trace.holds_until, self->trace.cursor_until));
}

/* False if the request is too long to be worth it. */
static bool write_spelling(buffer *out, const route *found, const route_call *call)
{
    const read_request *request = &call->request;
    const uint64_t caller[] = {(uint64_t)(found - routes), request->scope_hash,
                               request->shape_hash,        request->sees_private,
                               request->is_anonymous,      request->is_operator};

    if (call->http->target.length + call->http->body.length > LONGEST_SPELLING)
        return false;
    buffer_reserve(out, USUAL_NAME_BYTES);
    buffer_append_bytes(out, caller, sizeof caller);
    identity_add_text(out, call->http->target);
    buffer_append(out, call->http->body);
    return true;
}

static bool write_name(cached_call *self, const route *found, const route_call *call)
{
    buffer_reserve(&self->name, USUAL_NAME_BYTES);
    identity_add_text(&self->name, slice_of(found->path));
    for (size_t i = 1; i < ROUTE_MAX_PLACEHOLDERS; i++)
        identity_add_text(&self->name, call->placeholders[i]);
    return request_key_write(&self->name, &self->wanted.version, call->backend->service,
                             &call->request, found->read);
}

static void look_up(cached_call *self, http_reply *reply, const route_call *call)
{
    self->wanted.name = buffer_slice(&self->name);
    self->wanted.now = call->request.now;
    self->wanted.kind = CACHED_GZIP;
    if (compression_is_accepted(call->http))
        take(self, reply, answer_cache_find(self->cache, &self->wanted));
    self->wanted.kind = CACHED_ANSWER;
    if (!self->is_hit)
        take(self, reply, answer_cache_find(self->cache, &self->wanted));
}

/* Compiling a request is the largest part of a hit, so a spelling that has had one is remembered.
 */
static void name_and_look_up(cached_call *self, http_reply *reply, const route *found,
                             const route_call *call)
{
    buffer spelling = {0};
    bool is_short = write_spelling(&spelling, found, call);
    cache_query spelled = {CACHED_SPELLING, buffer_slice(&spelling),
                           search_service_stamp(call->backend->service, call->request.catalog),
                           .now = call->request.now};
    const cached_bytes *known = is_short ? answer_cache_find(self->cache, &spelled) : NULL;

    self->wanted.version = spelled.version;
    if (known != NULL)
        buffer_append(&self->name, known->bytes);
    if (known != NULL || write_name(self, found, call))
        look_up(self, reply, call);
    else
        self->cache = NULL;
    spelled.version = self->wanted.version;
    if (self->is_hit && is_short && known == NULL)
        answer_cache_add(self->cache, &spelled, (slice_list){&self->wanted.name, 1}, INT64_MAX);
    answer_cache_release(known);
    buffer_free(&spelling);
}

bool cached_call_find(cached_call *self, http_reply *reply, const route *found, route_call *call)
{
    answer_cache *cache = search_service_answers(call->backend->service);

    if (found->read == 0 || (cache == NULL && !is_get(call->http)))
        return false;

    const response_version *version = call->request.shape->version;

    self->cache = cache;
    self->trace = READ_TRACE_NEW;
    if (version != NULL && version->sunset_at != 0)
        read_trace_end_by(&self->trace, version->sunset_at);
    if (cache != NULL)
        name_and_look_up(self, reply, found, call);
    call->request.trace = &self->trace;
    return self->is_hit;
}

bool cached_call_claim(cached_call *self, http_reply *reply)
{
    return self->cache != NULL && take(self, reply, answer_cache_claim(self->cache, &self->wanted));
}

static freshness freshness_of(const cached_call *self, const route_call *call)
{
    const read_request *request = &call->request;
    const read_trace *trace = &self->trace;
    const uint64_t parts[] = {
        slice_hash(self->cache != NULL ? self->wanted.name : call->http->target),
        call->backend->caches.tag_seed,
        request->scope_hash,
        request->shape_hash,
        request->sees_private,
        trace->view_stamp,
        (uint64_t)trace->holds_until,
    };

    return (freshness){
        slice_hash((slice){(const char *)parts, sizeof parts}),
        trace->holds_until,
        trace->cursor_until,
        trace->view_stamp != search_service_stamp(call->backend->service, request->catalog),
    };
}

static void announce_change(http_reply *reply, const route *found, const route_call *call)
{
    if (found == NULL || found->access < ACCESS_WRITE || is_get(call->http) ||
        call->request.catalog.length == 0 || reply->code >= HTTP_BAD_REQUEST)
        return;
    if (!found->changes_nothing &&
        !cluster_followers_wait(call->backend->clusters, call->request.catalog,
                                found->access == ACCESS_WRITE ? CLUSTER_WAIT_OFFERS
                                                              : CLUSTER_WAIT_ALL))
        http_reply_add_header(reply, "Aisle-Cluster", "behind");
    caching_purge(&call->backend->caches);
    cache_headers_announce(reply, found, call);
}

/* A route's own ETag is a strong one, which names the bytes as they are. */
static bool may_compress(const http_reply *reply, const route_call *call)
{
    slice headers = buffer_slice(&reply->headers);

    return reply->code == HTTP_OK && compression_is_accepted(call->http) &&
           memmem(headers.data, headers.length, "ETag", sizeof "ETag") == NULL;
}

void cached_call_finish(cached_call *self, http_reply *reply, const route *found,
                        const route_call *call)
{
    bool is_reusable = call->request.trace != NULL && reply->code == HTTP_OK &&
                       !self->trace.is_resumed && !self->trace.is_flawed;
    bool is_kept = is_reusable && self->cache != NULL;

    if (is_kept && !self->is_hit)
        keep(self, reply, CACHED_ANSWER);
    answer_cache_unclaim(self->cache, &self->wanted);
    if (!self->is_compressed && may_compress(reply, call)) {
        self->is_compressed = compression_apply(reply);
        if (is_kept && self->is_compressed)
            keep(self, reply, CACHED_GZIP);
    }
    if (self->is_compressed)
        http_reply_add_header(reply, "Content-Encoding", "gzip");
    if (is_kept)
        http_reply_add_header(reply, "Cache-Status",
                              self->is_hit ? "aisle; hit" : "aisle; fwd=miss");
    if (is_reusable && is_get(call->http))
        cache_headers_allow(reply, found, call, freshness_of(self, call));
    else if (found != NULL && found->is_file && reply->code == HTTP_OK)
        cache_headers_revalidate(reply, call);
    else
        cache_headers_forbid(reply);
    announce_change(reply, found, call);
    buffer_free(&self->name);
}
