#include "api/algolia_routes.h"

#include "algolia/query.h"
#include "base/json_writer.h"
#include "replica/replica.h"
#include "search/response_shape.h"

/* It stays on one release until the whole request is answered. */
typedef struct held_catalog {
    slice name;
    response_shape shape;
    reading within;
} held_catalog;

typedef VECTOR(held_catalog *) held_catalogs;

/* The router has done this for the first catalog only. */
static status admit(const route_call *call, slice name, error *err)
{
    const backend *from = call->backend;
    status result =
        from->replica != NULL ? replica_check_catalog(from->replica, name, err) : STATUS_OK;
    key_grant key;

    if (result != STATUS_OK)
        return result;
    switch (gate_admit(&key, from->gate, ACCESS_SHOPPER, name, call->authorization, err)) {
    case HTTP_OK:
        return STATUS_OK;
    case HTTP_BAD_REQUEST:
        return STATUS_INVALID;
    case HTTP_UNAUTHORIZED:
        return STATUS_DENIED;
    case HTTP_FORBIDDEN:
        return STATUS_FORBIDDEN;
    case HTTP_NOT_FOUND:
        return STATUS_NOT_FOUND;
    default:
        return STATUS_SYSTEM;
    }
}

/* Feature flags apply. Response versions do not, since the protocol has its own shape. */
static status hold(held_catalog *self, const route_call *call, error *err)
{
    const backend *from = call->backend;
    read_request request = call->request;
    status result = api_settings_shapes(&self->shape.settings, from->settings, self->name, err);

    if (result != STATUS_OK)
        return result;
    response_shape_set_flags(&self->shape, from->environment, slice_of(call->key.id),
                             slice_of(call->key.name));
    request.catalog = self->name;
    request.shape = &self->shape;
    request.shape_hash = response_shape_hash(&self->shape);
    return reading_begin(&self->within, from->service, &request, err);
}

static status find_or_hold(held_catalog **out, held_catalogs *held, const route_call *call,
                           slice name, error *err)
{
    for (size_t i = 0; i < held->count; i++) {
        if (slice_equals((*out = held->items[i])->name, name))
            return STATUS_OK;
    }

    status result = slice_equals(name, call->request.catalog) ? STATUS_OK : admit(call, name, err);

    if (result != STATUS_OK)
        return result;
    *out = NEW(held_catalog);
    (*out)->name = name;
    VECTOR_PUSH(held, *out);
    return hold(*out, call, err);
}

static void let_go(held_catalogs *held)
{
    for (size_t i = 0; i < held->count; i++) {
        reading_end(&held->items[i]->within);
        response_shape_free(&held->items[i]->shape);
        free(held->items[i]);
    }
    free(held->items);
}

static status write_results(buffer *out, const route_call *call, error *err)
{
    json_object *queries = json_member(call->request.parameters, "requests");
    json_object *catalogs = json_member(call->request.parameters, "catalogs");
    held_catalogs held = {0};
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < json_length(queries); i++) {
        slice name = json_slice(json_object_array_get_idx(catalogs, i));
        held_catalog *searched;

        if ((result = find_or_hold(&searched, &held, call, name, err)) == STATUS_OK)
            result = algolia_query_answer(out, &searched->within,
                                          json_object_array_get_idx(queries, i), err);
        if (result != STATUS_OK && json_length(queries) > 1)
            error_prefix(err, "requests[%zu]: ", i);
    }
    let_go(&held);
    return result;
}

status answer_algolia_queries(http_reply *reply, const route_call *call, error *err)
{
    buffer *out = &reply->body;

    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "results");
    json_write_open(out, '[');

    status result = write_results(out, call, err);

    json_write_close(out, ']');
    json_write_close(out, '}');
    return result;
}

status answer_algolia_query(http_reply *reply, const route_call *call, error *err)
{
    return write_results(&reply->body, call, err);
}
