#include "api/web_routes.h"

#include "api/web_files.h"

/* Only products' images come from elsewhere. With trusted types, no string can become markup. */
#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "                \
    "img-src 'self' https: http:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "   \
    "require-trusted-types-for 'script'; trusted-types inert"

static const char *media_type_of(slice name)
{
    if (slice_ends_with(name, SLICE(".js")))
        return "text/javascript; charset=utf-8";
    if (slice_ends_with(name, SLICE(".css")))
        return "text/css; charset=utf-8";
    return slice_ends_with(name, SLICE(".svg")) ? "image/svg+xml" : "text/html; charset=utf-8";
}

static status answer_file(http_reply *reply, slice name, error *err)
{
    const web_file *file = web_files;

    while (file->name != NULL && !slice_is(name, file->name))
        file++;
    if (file->name == NULL)
        return error_set(err, STATUS_NOT_FOUND, "there is no asset %.*s",
                         SLICE_ARGUMENTS(slice_excerpt(name)));
    reply->content_type = media_type_of(name);
    buffer_append_bytes(&reply->body, file->start, (size_t)(file->end - file->start));
    http_reply_add_header(reply, "Content-Security-Policy", POLICY);
    http_reply_add_header(reply, "Referrer-Policy", "no-referrer");
    return STATUS_OK;
}

status answer_storefront(http_reply *reply, const route_call *call, error *err)
{
    (void)call;
    return answer_file(reply, SLICE("shop/index.html"), err);
}

status answer_console(http_reply *reply, const route_call *call, error *err)
{
    (void)call;
    return answer_file(reply, SLICE("console/index.html"), err);
}

status answer_asset(http_reply *reply, const route_call *call, error *err)
{
    buffer name = {0};

    buffer_append(&name, call->placeholders[0]);
    buffer_append_byte(&name, '/');
    buffer_append(&name, call->placeholders[1]);

    status result = answer_file(reply, buffer_slice(&name), err);

    buffer_free(&name);
    return result;
}
