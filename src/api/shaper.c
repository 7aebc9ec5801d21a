#include "api/shaper.h"

#include "api/routes.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum { HEADER_SIZE = 64 };

bool shaping_applies(const route *found)
{
    if (found->has_rows || found->is_beacon || found->speaks_algolia)
        return false;
    return found->access == ACCESS_SHOPPER ||
           (strcmp(found->method, "GET") == 0 && strstr(found->path, "{catalog}") != NULL);
}

status shaping_begin(shaping *out, const route *found, route_call *call, error *err)
{
    const backend *from = call->backend;
    read_request *request = &call->request;
    response_shape *shape = &out->shape;

    if (!shaping_applies(found))
        return STATUS_OK;

    status result = format_choose(&out->format, request->parameters, call->http, err);

    if (result != STATUS_OK)
        return result;

    /* An operator can read the state and the configuration even if the settings do not load. */
    result = api_settings_shapes(&shape->settings, from->settings, request->catalog, err);
    if (result != STATUS_OK)
        return found->access == ACCESS_SHOPPER ? result : STATUS_OK;
    shape->may_write = call->key.role >= KEY_WRITE;
    response_shape_set_flags(shape, from->environment, slice_of(call->key.id),
                             slice_of(call->key.name));
    if (found->access == ACCESS_SHOPPER)
        result = response_shape_set_version(
            shape, slice_trim(http_request_header(call->http, VERSION_HEADER)), request->now, err);
    request->shape = shape;
    request->shape_hash = response_shape_hash(shape) + (out->format == FORMAT_XML);
    return result;
}

/* RFC 9745 writes its time as a structured field's date, and RFC 8594 as an HTTP date. */
static void add_version_headers(http_reply *reply, const response_version *version)
{
    time_t sunset = version->sunset_at;
    char text[HEADER_SIZE];
    struct tm parts;

    http_reply_add_header(reply, VERSION_HEADER, version->name);
    if (version->deprecated_at != 0) {
        snprintf(text, sizeof text, "@%" PRId64, version->deprecated_at);
        http_reply_add_header(reply, "Deprecation", text);
    }
    if (sunset != 0 && gmtime_r(&sunset, &parts) != NULL &&
        strftime(text, sizeof text, "%a, %d %b %Y %H:%M:%S GMT", &parts) > 0)
        http_reply_add_header(reply, "Sunset", text);
    if (version->link != NULL) {
        char *link =
            string_format("<%s>; rel=\"%s\"", version->link,
                          sunset != 0 && version->deprecated_at == 0 ? "sunset" : "deprecation");

        http_reply_add_header(reply, "Link", link);
        free(link);
    }
}

void shaping_end(shaping *self, http_reply *reply, const http_request *request)
{
    if (self->format == FORMAT_UNDECIDED && reply->code >= HTTP_BAD_REQUEST)
        self->format = format_guess(request);
    format_apply(reply, self->format);
    if (self->shape.version != NULL)
        add_version_headers(reply, self->shape.version);
    response_shape_free(&self->shape);
}
