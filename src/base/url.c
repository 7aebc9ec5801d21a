#include "base/url.h"

#include "base/buffer.h"

#include <curl/curl.h>

bool url_has_scheme(const char *text)
{
    const char *end = text;

    while (ascii_is_letter(*end) ||
           (end > text && (ascii_is_digit(*end) || *end == '+' || *end == '-')))
        end++;
    return end > text && strncmp(end, "://", 3) == 0;
}

bool url_has_bare_password(const char *url)
{
    const char *slashes = strstr(url, "://");
    bool is_past_user = false;
    bool is_in_query = false;

    for (const char *next = slashes != NULL ? slashes + 3 : ""; *next != '\0'; next++) {
        if (*next == '=' && is_in_query)
            return false;
        if (*next == '@' && is_past_user)
            return true;
        is_past_user |= *next == '@' || *next == '/';
        is_in_query |= *next == '?';
    }
    return false;
}

char *url_part(const char *url, url_part_name name)
{
    static const struct {
        CURLUPart part;
        unsigned flags;
    } parts[] = {
        [URL_SCHEME] = {CURLUPART_SCHEME, 0},
        [URL_USER] = {CURLUPART_USER, CURLU_URLDECODE},
        [URL_PASSWORD] = {CURLUPART_PASSWORD, CURLU_URLDECODE},
        [URL_HOST] = {CURLUPART_HOST, 0},
        [URL_PORT] = {CURLUPART_PORT, CURLU_NO_DEFAULT_PORT},
        [URL_PATH] = {CURLUPART_PATH, 0},
        [URL_QUERY] = {CURLUPART_QUERY, 0},
    };
    CURLU *parsed = curl_url();
    char *found = NULL;
    char *copy = NULL;

    ASSERT(parsed != NULL);
    if (curl_url_set(parsed, CURLUPART_URL, url, CURLU_NON_SUPPORT_SCHEME | CURLU_ALLOW_SPACE) ==
            CURLUE_OK &&
        curl_url_get(parsed, parts[name].part, &found, parts[name].flags) == CURLUE_OK)
        copy = memory_copy_string(found);
    curl_free(found);
    curl_url_cleanup(parsed);
    return copy;
}

char *url_host(const char *url)
{
    char *host = url_part(url, URL_HOST);

    for (char *letter = host; letter != NULL && *letter != '\0'; letter++)
        *letter = ascii_lower(*letter);
    return host;
}

char *url_origin(const char *url)
{
    char *scheme = url_part(url, URL_SCHEME);
    char *host = url_host(url);
    char *port = url_part(url, URL_PORT);
    buffer out = {0};

    /* In what cannot be parsed, there is no telling where a password is. */
    if (scheme == NULL)
        buffer_append_string(&out, "(not a URL)");
    else
        buffer_printf(&out, "%s://%s", scheme, host != NULL ? host : "");
    if (port != NULL)
        buffer_printf(&out, ":%s", port);
    free(scheme);
    free(host);
    free(port);
    buffer_string(&out);
    return out.data;
}

char *url_printable(const char *url)
{
    char *origin = url_origin(url);
    char *path = url_part(url, URL_PATH);
    char *query = url_part(url, URL_QUERY);
    char *printable =
        string_format("%s%s%s", origin, path != NULL ? path : "", query != NULL ? "?..." : "");

    free(origin);
    free(path);
    free(query);
    return printable;
}
