/* Reads JSON through json-c, strictly, and shortens its commonest calls. */
#ifndef AISLE_BASE_JSON_H
#define AISLE_BASE_JSON_H

#include "base/buffer.h"

#include <json-c/json.h>

enum { JSON_MAX_DEPTH = 64 };

/* One whole value of valid UTF-8. The caller calls json_object_put; `null` gives NULL. */
status json_parse(json_object **out, slice text, error *err);

/* Compact text, owned by `value`. */
slice json_text(json_object *value);

/* Appends that text, with U+FFFD for bytes that are not UTF-8, such as a file's name may have. */
void json_write_tree(buffer *out, json_object *value);

/* These accept NULL or a missing member, and then give NULL, the empty slice or zero. */
json_object *json_member(const json_object *object, const char *name);
slice json_slice(json_object *value);
const char *json_member_string(const json_object *object, const char *name);
int64_t json_member_integer(const json_object *object, const char *name);
size_t json_length(const json_object *array);

/* For a list that may also be written as its one item alone. */
static inline size_t listed_count(json_object *value)
{
    return json_object_is_type(value, json_type_array) ? json_length(value) : value != NULL;
}

static inline json_object *listed_item(json_object *value, size_t number)
{
    return json_object_is_type(value, json_type_array) ? json_object_array_get_idx(value, number)
                                                       : value;
}

json_object *json_new_slice(slice text);

/* A NULL string sets `null`. */
void json_set_string(json_object *object, const char *name, const char *string);
void json_set_slice(json_object *object, const char *name, slice text);
void json_set_integer(json_object *object, const char *name, int64_t value);
/* ISO 8601 in UTC, from seconds since 1970. Zero sets `null`. */
void json_set_time(json_object *object, const char *name, int64_t seconds);
void json_set_boolean(json_object *object, const char *name, bool value);

/* These add an empty member, which `object` owns, and return it. */
json_object *json_add_array(json_object *object, const char *name);
json_object *json_add_object(json_object *object, const char *name);
json_object *json_append_object(json_object *array);

/* RFC 7396, for two objects. */
void json_merge_patch(json_object *target, json_object *patch);

#endif
