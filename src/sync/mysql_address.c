#include "sync/mysql_address.h"

#include "base/url.h"

#include <curl/curl.h>

static slice part_of(const char *url, url_part_name name, arena *pool)
{
    char *part = url_part(url, name);
    slice copy = part != NULL ? arena_copy(pool, slice_of(part)) : (slice){0};

    free(part);
    return copy;
}

static const char *decoded(slice text, arena *pool)
{
    if (text.length == 0)
        return NULL;

    char *plain = curl_easy_unescape(NULL, text.data, (int)text.length, NULL);
    const char *copy = arena_copy(pool, slice_of(plain)).data;

    curl_free(plain);
    return copy;
}

static status read_parameters(mysql_address *out, slice query, arena *pool, error *err)
{
    static const char *const modes[] = {"disabled", "required", "verify_identity"};
    const char *mode = NULL;
    const struct {
        const char *name;
        const char **value;
    } known[] = {{"ssl-mode", &mode},
                 {"ssl-ca", &out->authority},
                 {"ssl-cert", &out->certificate},
                 {"ssl-key", &out->key},
                 {"socket", &out->socket}};

    for (slice value, name; slice_split(&value, &query, '&');) {
        size_t i = 0;

        if (!slice_split(&name, &value, '='))
            continue;
        while (i < COUNT_OF(known) && !slice_is(name, known[i].name))
            i++;
        if (i == COUNT_OF(known))
            return error_set(
                err, STATUS_INVALID,
                "url: its parameters may be ssl-mode, ssl-ca, ssl-cert, ssl-key and socket");
        *known[i].value = decoded(value, pool);
    }
    if (mode == NULL)
        mode = out->authority != NULL ? "verify_identity"
               : out->key != NULL     ? "required"
                                      : "disabled";
    for (out->tls = TLS_DISABLED; out->tls <= TLS_VERIFY_IDENTITY; out->tls++) {
        if (slice_is_ignoring_case(slice_of(mode), modes[out->tls]))
            return STATUS_OK;
    }
    return error_set(err, STATUS_INVALID, "url: ssl-mode is DISABLED, REQUIRED or VERIFY_IDENTITY");
}

status mysql_address_parse(mysql_address *out, const char *url, arena *pool, error *err)
{
    slice host = part_of(url, URL_HOST, pool);
    int64_t port = 0;

    if (slice_starts_with(host, SLICE("[")))
        host = arena_copy(pool, slice_after(slice_first(host, host.length - 1), 1));
    (void)slice_to_integer(&port, part_of(url, URL_PORT, pool));
    *out = (mysql_address){
        .host = host.data,
        .port = (unsigned)port,
        .user = part_of(url, URL_USER, pool).data,
        .password = part_of(url, URL_PASSWORD, pool).data,
        .database = decoded(slice_after(part_of(url, URL_PATH, pool), 1), pool),
    };
    if (out->host == NULL || out->database == NULL || url_has_bare_password(url))
        return error_set(err, STATUS_INVALID,
                         "url: write it like mysql://user:password@host:3306/database, and "
                         "percent-encode the password");
    return read_parameters(out, part_of(url, URL_QUERY, pool), pool, err);
}
