/* Keys travel in a header that a page has to set itself, so no cookies are ever allowed. */
#include "api/problem.h"
#include "api/server_access.h"

#define PREFLIGHT_SECONDS "7200"

/* Algolia's widgets are set up with nothing but a host, so its routes are open until sites are
 * named. */
static slice_list origins_for(const server_access *self, const http_request *request)
{
    static const slice any = {"*", 1};

    return self->origins.count == 0 && http_request_is_for_algolia(request) ? (slice_list){&any, 1}
                                                                            : self->origins;
}

static bool allows_any(slice_list origins)
{
    return slice_list_has(origins, SLICE("*"));
}

bool cors_answer_preflight(http_reply *reply, const server_access *self,
                           const http_request *request)
{
    slice_list origins = origins_for(self, request);

    if (origins.count == 0 || !slice_is(request->method, "OPTIONS") ||
        http_request_header(request, "Access-Control-Request-Method").length == 0)
        return false;

    slice headers = http_request_header(request, "Access-Control-Request-Headers");
    error err = {0};

    if (!allows_any(origins) && !slice_list_has(origins, http_request_header(request, "Origin"))) {
        error_write(&err, "this origin may not call the server; add it to `serve --cors-origin`");
        problem_write(reply, HTTP_FORBIDDEN, &err);
        return true;
    }
    reply->code = HTTP_NO_CONTENT;
    reply->content_type = "application/json";
    buffer_clear(&reply->headers);
    buffer_clear(&reply->body);
    http_reply_add_header(reply, "Access-Control-Allow-Methods",
                          "GET, HEAD, POST, PUT, PATCH, DELETE");
    if (headers.length > 0) /* `*` would not cover Authorization */
        http_reply_add_header(reply, "Access-Control-Allow-Headers", headers.data);
    http_reply_add_header(reply, "Access-Control-Max-Age", PREFLIGHT_SECONDS);
    return true;
}

void cors_add_headers(http_reply *reply, const server_access *self, const http_request *request)
{
    slice_list origins = origins_for(self, request);

    if (origins.count == 0)
        return;

    slice origin = SLICE("*");

    /* Also without an Origin, or a shared cache would give that answer to the pages. */
    if (!allows_any(origins)) {
        http_reply_add_header(reply, "Vary", "Origin");
        origin = http_request_header(request, "Origin");
    }
    if (!slice_list_has(origins, origin))
        return;
    http_reply_add_header(reply, "Access-Control-Allow-Origin", origin.data);
    http_reply_add_header(reply, "Access-Control-Expose-Headers", "*");
}
