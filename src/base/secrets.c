#include "base/secrets.h"

#include "base/url.h"
#include "base/variables.h"

#include <stdio.h>

/* Hiding less would garble the message, and its gaps would tell the secret. */
enum { SHORTEST_SECRET = 3, SHORTEST_HIDDEN_VALUE = 12 };

static void replace(error *err, slice secret, const char *stand_in)
{
    buffer shown = {0};
    const char *rest = err->message;

    if (secret.length < SHORTEST_SECRET)
        return;
    for (const char *found;
         (found = memmem(rest, strlen(rest), secret.data, secret.length)) != NULL;
         rest = found + secret.length)
        buffer_printf(&shown, "%.*s%s", (int)(found - rest), rest, stand_in);
    buffer_append_string(&shown, rest);
    (void)snprintf(err->message, sizeof err->message, "%s", buffer_string(&shown));
    buffer_free(&shown);
}

/* Also as written between `://user:` and `@`, since a malformed URL is the one that gets quoted. */
static void hide_passwords_of(error *err, const char *text)
{
    const char *start = url_has_scheme(text) ? strchr(strstr(text, "://") + 1, ':') : NULL;
    const char *end = strrchr(text, '@');
    const char *named = strstr(text, "password=");
    char *decoded = url_has_scheme(text) ? url_part(text, URL_PASSWORD) : NULL;

    if (start != NULL && end != NULL && start < end)
        replace(err, (slice){start + 1, (size_t)(end - start - 1)}, "***");
    if (named != NULL) {
        named += strlen("password=");
        replace(err, (slice){named, strcspn(named, "& ")}, "***");
    }
    replace(err, slice_of(decoded), "***");
    free(decoded);
}

void secrets_hide(error *err, json_object *written, json_object *expanded)
{
    json_object_object_foreach (expanded, name, value) {
        json_object *as_written = json_member(written, name);
        slice text = json_slice(value);

        if (json_object_is_type(value, json_type_object)) {
            secrets_hide(err, as_written, value);
        } else if (strstr(name, "password") != NULL || strstr(name, "secret") != NULL) {
            replace(err, text, "***");
        } else if (json_object_is_type(value, json_type_string)) {
            if (text.length >= SHORTEST_HIDDEN_VALUE && variables_occur(json_slice(as_written)))
                replace(err, text, json_object_get_string(as_written));
            hide_passwords_of(err, text.data);
        }
    }
}
