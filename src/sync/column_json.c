#include "sync/column_json.h"

static json_object *time_json(column_kind kind, slice value)
{
    if (slice_starts_with(value, SLICE("0000-")) || slice_ends_with(value, SLICE("infinity")))
        return NULL;
    if (kind != COLUMN_UTC_TIME)
        return json_new_slice(value);

    char *text = string_format("%.*sZ", SLICE_ARGUMENTS(value));
    json_object *made = json_object_new_string(text);

    free(text);
    return made;
}

/* Typed as a number, so that 2.450 is not taken for 2450. Only its text is ever read. */
static json_object *decimal_json(slice value)
{
    if (value.length == 0 || !ascii_is_digit(value.data[value.length - 1]))
        return NULL; /* NaN or Infinity */

    char *digits = string_format("%.*s", SLICE_ARGUMENTS(value));
    json_object *made = json_object_new_double_s(0, digits);

    free(digits);
    return made;
}

static json_object *scalar_json(column_kind kind, slice value)
{
    json_object *parsed;
    error unused;

    switch (kind) {
    case COLUMN_DECIMAL:
        return decimal_json(value);
    case COLUMN_BOOLEAN:
        return json_object_new_boolean(slice_is(value, "t"));
    case COLUMN_JSON:
        return json_parse(&parsed, value, &unused) == STATUS_OK ? parsed : json_new_slice(value);
    case COLUMN_LOCAL_TIME:
    case COLUMN_INSTANT:
    case COLUMN_UTC_TIME:
        return time_json(kind, value);
    default:
        return json_new_slice(value);
    }
}

/* Moves the element at the start of *rest to `out`. False if it is NULL. */
static bool take_element(buffer *out, slice *rest)
{
    bool is_quoted = rest->data[0] == '"';
    size_t at = is_quoted;

    buffer_clear(out);
    for (; at < rest->length; at++) {
        char byte = rest->data[at];

        if (is_quoted ? byte == '"' : byte == ',' || byte == '}')
            break;
        at += byte == '\\' && at + 1 < rest->length;
        buffer_append_byte(out, rest->data[at]);
    }
    *rest = slice_after(*rest, at + is_quoted);
    return is_quoted || !slice_is(buffer_slice(out), "NULL");
}

/* Such as `{a,"b \"c\"",NULL}` or `[0:1]={{1},{2}}`. Several dimensions become one. */
static json_object *array_json(column_kind kind, slice rest)
{
    json_object *items = json_object_new_array();
    buffer element = {0};

    if (slice_starts_with(rest, SLICE("[")))
        (void)slice_split(&(slice){0}, &rest, '=');
    while (rest.length > 0) {
        if (strchr("{},", rest.data[0]) != NULL)
            rest = slice_after(rest, 1);
        else if (take_element(&element, &rest))
            json_object_array_add(items, scalar_json(kind, buffer_slice(&element)));
    }
    buffer_free(&element);
    return items;
}

json_object *column_json(link_column column, slice value)
{
    if (value.data == NULL)
        return NULL;
    return column.is_array ? array_json(column.kind, value) : scalar_json(column.kind, value);
}
