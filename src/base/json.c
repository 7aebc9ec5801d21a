#include "base/json.h"

#include <limits.h>
#include <time.h>
#include <unicode/utf8.h>

status json_parse(json_object **out, slice text, error *err)
{
    *out = NULL;
    if (text.length >= INT_MAX)
        return error_set(err, STATUS_TOO_LARGE, "the JSON is over 2 GiB");

    json_tokener *reader = json_tokener_new_ex(JSON_MAX_DEPTH);

    ASSERT(reader != NULL);
    json_tokener_set_flags(reader, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    *out = json_tokener_parse_ex(reader, text.length > 0 ? text.data : "", (int)text.length);

    size_t end = json_tokener_get_parse_end(reader);

    /* A bare number is complete only once something follows it. */
    if (json_tokener_get_error(reader) == json_tokener_continue)
        *out = json_tokener_parse_ex(reader, "", 1);

    enum json_tokener_error outcome = json_tokener_get_error(reader);

    json_tokener_free(reader);
    if (outcome == json_tokener_success && end == text.length)
        return STATUS_OK;
    json_object_put(*out);
    *out = NULL;
    if (outcome == json_tokener_error_depth)
        return error_set(err, STATUS_TOO_LARGE, "the JSON is nested over %d deep", JSON_MAX_DEPTH);
    return error_set(err, STATUS_INVALID, "not valid JSON at byte %zu: %s", end + 1,
                     outcome == json_tokener_success ? "unexpected character"
                                                     : json_tokener_error_desc(outcome));
}

slice json_text(json_object *value)
{
    slice text;

    text.data = json_object_to_json_string_length(
        value, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE, &text.length);
    ASSERT(text.data != NULL);
    return text;
}

void json_write_tree(buffer *out, json_object *value)
{
    slice text = json_text(value);

    for (size_t at = 0; at < text.length;) {
        UChar32 character;

        U8_NEXT_OR_FFFD(text.data, at, text.length, character);
        buffer_reserve(out, U8_MAX_LENGTH);
        U8_APPEND_UNSAFE(out->data, out->length, character);
    }
}

json_object *json_member(const json_object *object, const char *name)
{
    return json_object_object_get(object, name);
}

slice json_slice(json_object *value)
{
    if (json_object_is_type(value, json_type_string))
        return (slice){json_object_get_string(value), (size_t)json_object_get_string_len(value)};
    return slice_of(json_object_get_string(value));
}

const char *json_member_string(const json_object *object, const char *name)
{
    return json_object_get_string(json_member(object, name));
}

int64_t json_member_integer(const json_object *object, const char *name)
{
    return json_object_get_int64(json_member(object, name));
}

size_t json_length(const json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_new_slice(slice text)
{
    ASSERT(text.length < INT_MAX);
    return json_object_new_string_len(text.length > 0 ? text.data : "", (int)text.length);
}

void json_set_string(json_object *object, const char *name, const char *string)
{
    json_object_object_add(object, name, string != NULL ? json_object_new_string(string) : NULL);
}

void json_set_slice(json_object *object, const char *name, slice text)
{
    json_object_object_add(object, name, json_new_slice(text));
}

void json_set_integer(json_object *object, const char *name, int64_t value)
{
    json_object_object_add(object, name, json_object_new_int64(value));
}

void json_set_time(json_object *object, const char *name, int64_t seconds)
{
    char text[sizeof "2027-06-01T13:00:00Z"];
    time_t instant = seconds;
    struct tm parts;
    bool is_set = seconds != 0 && gmtime_r(&instant, &parts) != NULL &&
                  strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts) > 0;

    json_set_string(object, name, is_set ? text : NULL);
}

void json_set_boolean(json_object *object, const char *name, bool value)
{
    json_object_object_add(object, name, json_object_new_boolean(value));
}

json_object *json_add_array(json_object *object, const char *name)
{
    json_object *member = json_object_new_array();

    json_object_object_add(object, name, member);
    return member;
}

json_object *json_add_object(json_object *object, const char *name)
{
    json_object *member = json_object_new_object();

    json_object_object_add(object, name, member);
    return member;
}

json_object *json_append_object(json_object *array)
{
    json_object *member = json_object_new_object();

    json_object_array_add(array, member);
    return member;
}

void json_merge_patch(json_object *target, json_object *patch)
{
    json_object_object_foreach (patch, name, value) {
        json_object *inner = json_member(target, name);

        if (value == NULL)
            json_object_object_del(target, name);
        else if (!json_object_is_type(value, json_type_object))
            json_object_object_add(target, name, json_object_get(value));
        else
            json_merge_patch(json_object_is_type(inner, json_type_object)
                                 ? inner
                                 : json_add_object(target, name),
                             value);
    }
}
