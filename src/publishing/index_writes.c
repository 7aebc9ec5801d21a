#include "publishing/index_writes.h"

#include "base/clock.h"
#include "base/parallel.h"

enum { HASTY_RETRIES = 2, HASTY_PATIENCE_MS = 5000, VERSIONS_PER_REQUEST = 5000 };

static _Atomic int64_t last_version;

void document_version_pass(int64_t seen)
{
    for (int64_t last = last_version;
         last < seen && !atomic_compare_exchange_weak(&last_version, &last, seen);)
        continue;
}

int64_t document_version_next(void)
{
    document_version_pass(clock_now_in_microseconds());
    return ++last_version;
}

void product_keys_append(product_keys *self, const product_key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(self, keys[i]);
}

void product_keys_tidy(product_keys *self)
{
    size_t kept = 0;

    memory_sort(self->items, self->count, sizeof(product_key), product_key_order);
    for (size_t i = 0; i < self->count; i++) {
        if (kept == 0 || !product_key_equals(self->items[i], self->items[kept - 1]))
            self->items[kept++] = self->items[i];
    }
    self->count = kept;
}

int index_link_retries(const index_link *self)
{
    return self->is_hasty ? HASTY_RETRIES : CLUSTER_PATIENT_RETRIES;
}

status index_call(json_object **out, const index_link *index, cluster_request request, error *err)
{
    char *path = string_format("/%s%s", index->name, request.path);
    json_object *answer;

    request.path = path;
    request.retries = index_link_retries(index);
    request.cancelled = index->cancelled;

    status result = cluster_call(&answer, index->destination, &request, err);

    if (result == STATUS_OK)
        result = cluster_check_whole(answer, err);
    if (out != NULL)
        *out = answer;
    else
        json_object_put(answer);
    free(path);
    return result;
}

status index_refresh(const index_link *index, error *err)
{
    return index_call(NULL, index, (cluster_request){"POST", .path = "/_refresh"}, err);
}

void index_writes_add(index_writes *self, const index_writes *more)
{
    self->sent.written += more->sent.written;
    self->sent.bytes += more->sent.bytes;
    self->sent.requests += more->sent.requests;
    self->sent.retried += more->sent.retried;
    self->holds_until = MINIMUM(self->holds_until, more->holds_until);
}

typedef struct sending {
    bulk_sender *sender;
    int64_t version;
} sending;

static status send_product(void *context, size_t worker, const walked_product *product, error *err)
{
    const sending *job = context;
    buffer id = {0};

    (void)worker;
    product_key_write(&id, product->key);

    status result = bulk_put(job->sender, buffer_slice(&id), job->version, product->document, err);

    buffer_free(&id);
    return result;
}

static status send_all(index_writes *out, const index_link *index, const publication *of,
                       const product_key *keys, size_t count, error *err)
{
    const bulk_options options = {.index = index->name,
                                  .is_alias = index->is_alias,
                                  .patience_ms = index->is_hasty ? HASTY_PATIENCE_MS : 0,
                                  .cancelled = index->cancelled};
    sending job = {bulk_start(index->destination, &options), document_version_next()};
    const product_walk walk = {of, true, parallel_cores(), send_product, &job, index->cancelled};
    walk_totals totals;
    status result = product_walk_keys(&totals, &walk, keys, count, err);

    *out = (index_writes){.holds_until = totals.holds_until};
    if (result == STATUS_OK)
        return bulk_finish(&out->sent, job.sender, err);
    bulk_abandon(job.sender);
    return result;
}

static status pass_versions_of(const index_link *index, const product_key *keys, size_t count,
                               error *err)
{
    buffer body = {0};
    json_object *answer;

    for (size_t i = 0; i < count; i++) {
        buffer_append_string(&body, i == 0 ? "{\"ids\":[\"" : "\",\"");
        product_key_write(&body, keys[i]);
    }
    buffer_append_string(&body, "\"]}");

    const cluster_request request = {.path = "/_mget?_source=false", .body = buffer_slice(&body)};
    status result = index_call(&answer, index, request, err);
    json_object *found = json_member(answer, "docs");

    for (size_t i = 0; i < json_length(found); i++)
        document_version_pass(json_member_integer(json_object_array_get_idx(found, i), "_version"));
    json_object_put(answer);
    buffer_free(&body);
    return result;
}

/* Nobody else writes these products, so a higher version is from a clock that was ahead. */
static status overtake(index_writes *out, const index_link *index, const publication *of,
                       const product_key *keys, size_t count, error *err)
{
    status result = STATUS_OK;

    for (size_t at = 0; result == STATUS_OK && at < count; at += VERSIONS_PER_REQUEST)
        result = pass_versions_of(index, keys + at, MINIMUM(count - at, VERSIONS_PER_REQUEST), err);
    if (result == STATUS_OK && (result = send_all(out, index, of, keys, count, err)) == STATUS_OK &&
        out->sent.superseded > 0)
        return error_set(err, STATUS_CONFLICT,
                         "something else is writing to the index %s; stop it, or give this "
                         "catalog another `prefix`",
                         index->name);
    return result;
}

status index_write(index_writes *out, const index_link *index, const publication *of,
                   const product_key *keys, size_t count, error *err)
{
    index_writes done;

    if (count == 0)
        return STATUS_OK;

    status result = send_all(&done, index, of, keys, count, err);

    if (result == STATUS_OK && done.sent.superseded > 0)
        result = overtake(&done, index, of, keys, count, err);
    index_writes_add(out, &done);
    return result;
}
