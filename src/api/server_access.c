#include "api/server_access.h"

#include "base/url.h"
#include "feed/whole_file.h"

#include <microhttpd.h>

enum { LARGEST_PEM_MIB = 1 };

static status read_pem(const char **out, const char *path, const char *flag_name, const char *mark,
                       arena *pool, error *err)
{
    buffer text = {0};
    status result = whole_file_read(&text, path, NULL, LARGEST_PEM_MIB, err);

    *out = arena_copy(pool, buffer_slice(&text)).data;
    buffer_free(&text);
    if (result == STATUS_OK && strstr(*out, mark) == NULL)
        result = error_set(err, STATUS_INVALID, "it has no %s; give a PEM file", mark);
    if (result != STATUS_OK)
        error_prefix(err, "%s %s: ", flag_name, path);
    return result;
}

static status read_tls(server_access *out, json_object *flags, error *err)
{
    const char *certificate = json_member_string(flags, "tls_cert");
    const char *private_key = json_member_string(flags, "tls_key");

    if (certificate == NULL && private_key == NULL)
        return STATUS_OK;
    if (certificate == NULL || private_key == NULL)
        return error_set(err, STATUS_INVALID, "--tls-cert and --tls-key go together; give both");
    if (MHD_is_feature_supported(MHD_FEATURE_TLS) != MHD_YES)
        return error_set(err, STATUS_SYSTEM,
                         "this libmicrohttpd was built without TLS; put a proxy in front");

    status result =
        read_pem(&out->certificate, certificate, "--tls-cert", "CERTIFICATE", &out->pool, err);

    if (result != STATUS_OK)
        return result;
    return read_pem(&out->private_key, private_key, "--tls-key", "PRIVATE KEY", &out->pool, err);
}

/* Whether the URL is a scheme, a host and perhaps a port, and no more. */
static bool is_bare(const char *url)
{
    char *host = url_has_scheme(url) ? url_host(url) : NULL;
    bool has_host = host != NULL;

    free(host);
    return has_host && strpbrk(strstr(url, "://") + strlen("://"), "/?#@*, ") == NULL;
}

/* As a browser writes it. */
static status read_origin(slice *out, slice typed, arena *pool, error *err)
{
    typed.length -= slice_ends_with(typed, SLICE("/"));
    *out = arena_copy(pool, typed);
    if (slice_is(typed, "*"))
        return STATUS_OK;
    if (!is_bare(out->data))
        return error_set(err, STATUS_INVALID,
                         "--cors-origin \"%.*s\" is not an origin; write it like "
                         "https://shop.example, or * for any",
                         SLICE_ARGUMENTS(slice_excerpt(typed)));

    char *origin = url_origin(out->data);

    *out = arena_copy(pool, slice_of(origin));
    free(origin);
    return STATUS_OK;
}

static status read_host(slice *out, slice typed, arena *pool, error *err)
{
    *out = arena_copy(pool, typed);
    if (is_bare(arena_printf(pool, "http://%s", out->data)))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "--allow-host \"%.*s\" is not HOST or HOST:PORT; write it like cdn.example",
                     SLICE_ARGUMENTS(slice_excerpt(typed)));
}

typedef status (*item_reader)(slice *out, slice typed, arena *pool, error *err);

static status read_list(slice_list *out, json_object *typed, item_reader read_item, arena *pool,
                        error *err)
{
    slice *items = ARENA_ARRAY(pool, slice, json_length(typed));
    status result = STATUS_OK;

    *out = (slice_list){items, json_length(typed)};
    for (size_t i = 0; result == STATUS_OK && i < out->count; i++)
        result = read_item(&items[i], json_slice(json_object_array_get_idx(typed, i)), pool, err);
    return result;
}

status server_access_read(server_access *out, json_object *flags, error *err)
{
    status result;

    *out = (server_access){0};
    if ((result = read_tls(out, flags, err)) != STATUS_OK ||
        (result = read_list(&out->origins, json_member(flags, "cors_origin"), read_origin,
                            &out->pool, err)) != STATUS_OK)
        return result;
    return read_list(&out->redirect_hosts, json_member(flags, "allow_host"), read_host, &out->pool,
                     err);
}

void server_access_free(server_access *self)
{
    arena_free(&self->pool);
    *self = (server_access){0};
}
