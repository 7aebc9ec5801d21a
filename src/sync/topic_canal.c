/* Canal's flat messages. `data` has the rows of one statement, with every value a string, and `old`
 * has beside each the former values of the columns that changed. */
#include "sync/connect_values.h"
#include "sync/topic_formats.h"

bool canal_is_message(json_object *payload)
{
    return json_object_is_type(json_member(payload, "isDdl"), json_type_boolean) &&
           json_member(payload, "type") != NULL;
}

static bool has_fraction(slice type)
{
    static const char *const names[] = {"decimal", "numeric", "float", "double"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (slice_is_ignoring_case(slice_first(type, strlen(names[i])), names[i]))
            return true;
    }
    return false;
}

static void decode_row(json_object *row, json_object *types)
{
    json_object_object_foreach (row, name, value) {
        slice type = json_slice(json_member(types, name));
        json_object *plain = NULL;

        if (has_fraction(type))
            plain = connect_number_of(value);
        else if (slice_is_ignoring_case(type, "json"))
            plain = connect_tree_of(value);
        if (plain != NULL)
            json_object_object_add(row, name, plain);
    }
}

static void copy_members(json_object *out, json_object *from)
{
    json_object_object_foreach (from, name, value)
        json_object_object_add(out, name, json_object_get(value));
}

static void add_update(topic_message *out, json_object *row, json_object *old, json_object *types)
{
    json_object *before = NULL;

    if (json_object_is_type(old, json_type_object)) {
        before = json_object_new_object();
        decode_row(old, types);
        copy_members(before, row);
        copy_members(before, old);
    }
    topic_message_add_row(out, before, row);
    json_object_put(before);
}

static status read_rows(topic_message *out, json_object *payload, bool is_delete, error *err)
{
    json_object *rows = json_member(payload, "data");
    json_object *old = json_member(payload, "old");
    json_object *types = json_member(payload, "mysqlType");

    for (size_t i = 0; i < MAXIMUM(json_length(rows), 1); i++) {
        json_object *row = listed_item(rows, i);

        if (!json_object_is_type(row, json_type_object))
            return error_set(err, STATUS_INVALID,
                             "expected Canal's `data` to be a list of rows; check that MySQL has "
                             "binlog_format=ROW");
        decode_row(row, types);
        if (is_delete)
            topic_message_add_row(out, row, NULL);
        else
            add_update(out, row, i < json_length(old) ? listed_item(old, i) : NULL, types);
    }
    return STATUS_OK;
}

status canal_read(topic_message *out, json_object *payload, json_object *settings, error *err)
{
    slice type = json_slice(json_member(payload, "type"));

    if (type.length == 0)
        return error_set(err, STATUS_INVALID,
                         "this is no message of Canal's, as it has no `type`; check `format`");
    if (__builtin_mul_overflow(json_member_integer(payload, "ts"), 1000, &out->time))
        out->time = 0;
    if (!topic_message_set_table(out, json_slice(json_member(payload, "database")),
                                 json_slice(json_member(payload, "table")), settings))
        return STATUS_OK;
    if (json_member(settings, "table") == NULL && out->table.length > 0)
        return error_set(err, STATUS_CONFLICT,
                         "Canal sends every table to one topic; name the one with the offers, as "
                         "in `table: %.*s`",
                         SLICE_ARGUMENTS(slice_excerpt(buffer_slice(&out->table))));
    if (slice_is(type, "INSERT") || slice_is(type, "UPDATE") || slice_is(type, "DELETE"))
        return read_rows(out, payload, slice_is(type, "DELETE"), err);
    if (slice_is(type, "TRUNCATE"))
        out->kind = MESSAGE_TRUNCATE;
    else if (json_length(json_member(payload, "data")) > 0 || !canal_is_message(payload))
        return error_set(err, STATUS_INVALID,
                         "\"%.*s\" is none of Canal's INSERT, UPDATE and DELETE; check `format`",
                         SLICE_ARGUMENTS(slice_excerpt(type)));
    return STATUS_OK;
}
