/* What may be known and said of a URL. */
#ifndef AISLE_BASE_URL_H
#define AISLE_BASE_URL_H

#include <stdbool.h>

/* Whether the text starts like `scheme://`, whatever the scheme. */
bool url_has_scheme(const char *text);

/* Whether, before any `?name=`, an @ follows another or a slash. In a database's or a broker's URL
 * that is a password that lacks its percent-encoding, part of which would be taken for the host. */
bool url_has_bare_password(const char *url);

typedef enum url_part_name {
    URL_SCHEME, /* in lower case */
    URL_USER,   /* decoded, as is the password */
    URL_PASSWORD,
    URL_HOST,
    URL_PORT, /* absent if it is the scheme's own */
    URL_PATH,
    URL_QUERY,
} url_part_name;

/* NULL if it is absent, or `url` is not a URL. The caller frees the result. */
char *url_part(const char *url, url_part_name name);

/* In lower case, without the port. NULL if `url` is not a URL. The caller frees the result. */
char *url_host(const char *url);

/* Without user, password, query or fragment, any of which may be a secret:
 * `https://shop.example/feed.xml?...`. Never NULL. The caller frees the result. */
char *url_printable(const char *url);

/* `https://shop.example:8443`, for a URL whose path is a secret too, as a webhook's often is.
 * Never NULL. The caller frees the result. */
char *url_origin(const char *url);

#endif
