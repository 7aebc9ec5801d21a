#include "search/image_template.h"

#include "base/variables.h"

typedef enum url_form { FORM_URL, FORM_ENCODED_URL, FORM_PATH, FORM_FILE, FORM_NONE } url_form;

static const char *const placeholders[FORM_NONE] = {"{url}", "{encoded_url}", "{path}", "{file}"};

static url_form form_at(slice rest)
{
    url_form form = 0;

    while (form < FORM_NONE && !slice_starts_with(rest, slice_of(placeholders[form])))
        form++;
    return form;
}

/* What precedes the first of these bytes, or else all of it. */
static slice before_any(slice text, const char *stops)
{
    size_t length = 0;

    while (length < text.length && strchr(stops, text.data[length]) == NULL)
        length++;
    return slice_first(text, length);
}

status image_template_check(json_object *value, error *err)
{
    slice text = json_slice(value);
    bool has_placeholder = false;

    for (size_t i = 0; i < text.length; i++) {
        slice rest = slice_after(text, i);

        if (text.data[i] != '{' || (i > 0 && text.data[i - 1] == '$'))
            continue;
        if (form_at(rest) == FORM_NONE)
            return error_set(err, STATUS_INVALID,
                             "%.*s} stands for nothing; use {url}, {encoded_url}, {path} or {file}",
                             SLICE_ARGUMENTS(slice_excerpt(before_any(rest, "}"))));
        has_placeholder = true;
    }
    if (!has_placeholder)
        return error_set(err, STATUS_INVALID,
                         "every image would get the same URL; add {url}, {encoded_url}, {path} or "
                         "{file}");
    return variables_check(text, err);
}

/* Without the slash that it starts with. */
static slice path_of(slice url)
{
    slice rest = before_any(url, "?#");
    size_t first_slash = before_any(rest, "/").length;

    if (slice_starts_with(slice_after(rest, first_slash), SLICE("//"))) {
        rest = slice_after(rest, first_slash + strlen("//"));
        rest = slice_after(rest, before_any(rest, "/").length);
    }
    return slice_after(rest, slice_starts_with(rest, SLICE("/")));
}

static slice file_of(slice path)
{
    size_t start = path.length;

    while (start > 0 && path.data[start - 1] != '/')
        start--;
    return slice_after(path, start);
}

static void append_encoded(buffer *out, slice text)
{
    static const char digits[] = "0123456789ABCDEF";

    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];

        if (ascii_is_letter(text.data[i]) || ascii_is_digit(text.data[i]) ||
            strchr("-._~", byte) != NULL)
            buffer_append_byte(out, text.data[i]);
        else
            buffer_append_bytes(out, (char[]){'%', digits[byte >> 4], digits[byte & 15]}, 3);
    }
}

static void append_form(buffer *out, url_form form, slice url)
{
    if (form == FORM_ENCODED_URL)
        append_encoded(out, url);
    else if (form == FORM_URL)
        buffer_append(out, url);
    else
        buffer_append(out, form == FORM_PATH ? path_of(url) : file_of(path_of(url)));
}

/* A template that starts with no more than a host may be for the images' own server. */
static bool is_made_by(slice pattern, slice url)
{
    slice start = before_any(pattern, "{");

    return path_of(start).length > 0 && slice_starts_with(url, start);
}

void image_template_apply(buffer *out, slice pattern, slice url)
{
    if (is_made_by(pattern, url)) {
        buffer_append(out, url);
        return;
    }
    while (pattern.length > 0) {
        url_form form = pattern.data[0] == '{' ? form_at(pattern) : FORM_NONE;

        if (form == FORM_NONE)
            buffer_append_byte(out, pattern.data[0]);
        else
            append_form(out, form, url);
        pattern = slice_after(pattern, form == FORM_NONE ? 1 : strlen(placeholders[form]));
    }
}
