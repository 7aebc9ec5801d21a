#include "sync/id_message.h"

#include "base/json.h"
#include "base/utf8_text.h"

static status add_id(string_table *out, slice text, error *err)
{
    slice id = slice_trim(text);

    if (id.length == 0)
        return error_set(err, STATUS_INVALID, "an id is empty");
    if (!utf8_is_text(id))
        return error_set(err, STATUS_INVALID, "an id is not UTF-8 text");
    string_table_add(out, id);
    return STATUS_OK;
}

/* json-c gives its limit for a number that is past it. */
static bool is_exact_integer(json_object *value)
{
    return json_object_is_type(value, json_type_int) && json_object_get_int64(value) != INT64_MIN &&
           json_object_get_uint64(value) != UINT64_MAX;
}

static status add_listed(string_table *out, json_object *ids, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; i < listed_count(ids); i++) {
        json_object *item = listed_item(ids, i);

        if (json_object_is_type(item, json_type_object))
            item = json_member(item, "id");
        if (!json_object_is_type(item, json_type_string) && !is_exact_integer(item))
            result = error_set(err, STATUS_INVALID,
                               "an id is missing, or is neither a string "
                               "nor a whole number of at most 64 bits");
        else if (add_id(out, json_slice(item), err) != STATUS_OK)
            result = STATUS_INVALID;
    }
    return result;
}

status id_message_read(string_table *out, slice message, error *err)
{
    slice text = slice_trim(message);
    json_object *whole = NULL;
    status result;

    if (text.length > MIB)
        return error_set(err, STATUS_INVALID, "the message is over 1 MiB; send fewer ids in each");
    if (text.length == 0 || (text.data[0] != '{' && text.data[0] != '[' && text.data[0] != '"'))
        result = add_id(out, text, err);
    else if ((result = json_parse(&whole, text, err)) == STATUS_OK)
        result = add_listed(
            out, json_member(whole, "ids") != NULL ? json_member(whole, "ids") : whole, err);
    json_object_put(whole);
    if (result == STATUS_OK)
        return result;

    error cause = *err;

    return error_set(err, STATUS_INVALID, "%s; send an id such as 42, or JSON such as %s",
                     cause.message, "\"A-1\", [42, 43], {\"id\": 42} or {\"ids\": [42, 43]}");
}
