/* Debezium's change events: in their envelope, or as ExtractNewRecordState leaves them. */
#include "base/json_members.h"
#include "sync/connect_values.h"
#include "sync/topic_formats.h"

bool debezium_is_envelope(json_object *payload)
{
    return json_object_is_type(json_member(payload, "op"), json_type_string) &&
           (json_object_is_type(json_member(payload, "source"), json_type_object) ||
            json_object_object_get_ex(payload, "after", NULL) ||
            json_object_object_get_ex(payload, "before", NULL));
}

bool debezium_is_unwrapped(json_object *payload)
{
    return json_member(payload, "__deleted") != NULL || json_member(payload, "__op") != NULL;
}

static bool holds_price(const char *column, json_object *settings)
{
    json_object *map = json_member(settings, "map");
    slice name = slice_of(column);

    return slice_is_ignoring_case(
               slice_after(name, name.length - MINIMUM(name.length, strlen("price"))), "price") ||
           slice_is(json_slice(json_member(map, "price")), column) ||
           slice_is(json_slice(json_member(map, "sale_price")), column);
}

static bool is_decimal(slice typed, const field_schema *declared)
{
    buffer name = {0};

    field_write_name(&name, typed);

    declared_type type =
        field_schema_type(declared, field_schema_resolve(declared, buffer_slice(&name)));

    buffer_free(&name);
    return type == DECLARED_MONEY || type == DECLARED_NUMBER;
}

static bool holds_declared(const char *column, json_object *settings, const field_schema *declared)
{
    json_object *map = json_member(settings, "map");

    if (map != NULL) {
        json_object_object_foreach (map, name, source_name) {
            if (slice_is(json_slice(source_name), column))
                return is_decimal(slice_of(name), declared);
        }
    }
    return is_decimal(slice_of(column), declared);
}

/* Without a schema, a decimal in base64 has no scale, and `B88=` must not be read as 88. */
static status settle_decimal(json_object *row, const char *name, bool has_schema, error *err)
{
    json_object *value = json_member(row, name);
    json_object *number = connect_number_of(value);
    int64_t whole;

    if (number != NULL)
        json_object_object_add(row, name, number);
    else if (!has_schema && connect_is_base64(value) && !connect_is_unavailable(value) &&
             !slice_to_integer(&whole, json_slice(value)))
        return error_set(err, STATUS_INVALID,
                         "the column %s is a decimal in base64, and the message has no schema "
                         "to give its scale; set column_types: {%s: \"decimal(10,2)\"} with "
                         "the column's own type, or decimal.handling.mode=string in Debezium",
                         name, name);
    return STATUS_OK;
}

/* Those of the declared fields or, without `declared`, of prices. */
static status settle_decimals(json_object *row, bool has_schema, json_object *settings,
                              const field_schema *declared, error *err)
{
    json_object_object_foreach (row, name, value) {
        if (json_object_is_type(value, json_type_string) &&
            (declared != NULL ? holds_declared(name, settings, declared)
                              : holds_price(name, settings)) &&
            settle_decimal(row, name, has_schema, err) != STATUS_OK)
            return STATUS_INVALID;
    }
    return STATUS_OK;
}

status topic_message_settle_declared(topic_message *self, json_object *settings,
                                     const field_schema *declared, error *err)
{
    status result = STATUS_OK;

    if (!self->is_debezium || declared->declared == NULL)
        return STATUS_OK;
    for (size_t i = 0; result == STATUS_OK && i < self->rows.count; i++) {
        if (self->rows.items[i].after != NULL)
            result = settle_decimals(self->rows.items[i].after, self->has_schema, settings,
                                     declared, err);
    }
    return result;
}

static status decode_row(json_object *row, json_object *schema, json_object *settings, error *err)
{
    if (!json_object_is_type(row, json_type_object))
        return error_set(err, STATUS_INVALID,
                         "expected a row as a JSON object; for MongoDB, add Debezium's "
                         "ExtractNewDocumentState");

    status result = connect_decode_row(row, schema, json_member(settings, "column_types"), err);

    return result == STATUS_OK ? settle_decimals(row, schema != NULL, settings, NULL, err) : result;
}

static int64_t time_of(json_object *payload)
{
    int64_t time = json_member_integer(payload, "ts_us");

    if (time == 0 && __builtin_mul_overflow(json_member_integer(payload, "ts_ms"), 1000, &time))
        return 0;
    return time;
}

/* With REPLICA IDENTITY FULL, the old row has what the new one leaves out. */
static void take_unavailable(json_object *after, json_object *before)
{
    json_object_object_foreach (after, name, value) {
        if (connect_is_unavailable(value) && json_member(before, name) != NULL)
            json_share_member(after, before, name);
    }
}

static status read_change(topic_message *out, typed_json value, bool is_delete,
                          json_object *settings, error *err)
{
    json_object *before = json_member(value.payload, "before");
    json_object *after = is_delete ? NULL : json_member(value.payload, "after");
    json_object *schema = connect_field_schema(value.schema, "after");
    status result = STATUS_OK;
    error unused;

    /* Only the old row's id matters, so its other columns may be as they like. */
    if (json_object_is_type(before, json_type_object))
        (void)decode_row(before, schema, settings, &unused);
    else
        before = NULL;
    if (!is_delete && (result = decode_row(after, schema, settings, err)) == STATUS_OK)
        take_unavailable(after, before);
    if (result == STATUS_OK)
        topic_message_add_row(out, before, after);
    return result;
}

status debezium_read_envelope(topic_message *out, typed_json value, json_object *settings,
                              error *err)
{
    json_object *source = json_member(value.payload, "source");
    json_object *schema = json_member(source, "schema");
    slice operation = json_slice(json_member(value.payload, "op"));

    out->is_debezium = true;
    out->has_schema = value.schema != NULL;
    out->time = time_of(value.payload);
    out->has_tombstone_next = slice_is(operation, "d");
    if (!topic_message_set_table(out,
                                 json_slice(schema != NULL ? schema : json_member(source, "db")),
                                 json_slice(json_member(source, "table")), settings))
        return STATUS_OK;
    switch (operation.length == 1 ? operation.data[0] : '\0') {
    case 'c':
    case 'r': /* read by a snapshot */
    case 'u':
    case 'd':
        return read_change(out, value, slice_is(operation, "d"), settings, err);
    case 't':
        out->kind = MESSAGE_TRUNCATE;
        return STATUS_OK;
    case 'm': /* a message that an application wrote to PostgreSQL's log */
        return STATUS_OK;
    default:
        return error_set(err, STATUS_INVALID,
                         "\"%.*s\" is none of Debezium's operations c, r, u, d, t and m; if this "
                         "is a plain offer, set format: json",
                         SLICE_ARGUMENTS(slice_excerpt(operation)));
    }
}

static void drop_added_members(json_object *row)
{
    json_object_object_foreach (row, name, value) {
        (void)value;
        if (slice_starts_with(slice_of(name), SLICE("__")))
            json_object_object_del(row, name);
    }
}

status debezium_read_unwrapped(topic_message *out, typed_json value, json_object *settings,
                               error *err)
{
    json_object *row = value.payload;
    bool is_delete = slice_is(json_slice(json_member(row, "__deleted")), "true") ||
                     slice_is(json_slice(json_member(row, "__op")), "d");

    out->is_debezium = true;
    out->has_schema = value.schema != NULL;
    out->has_tombstone_next = is_delete;
    if (!topic_message_set_table(out, json_slice(json_member(row, "__db")),
                                 json_slice(json_member(row, "__table")), settings))
        return STATUS_OK;

    status result = decode_row(row, value.schema, settings, err);

    if (!json_object_is_type(row, json_type_object) || (result != STATUS_OK && !is_delete))
        return result;
    drop_added_members(row);
    topic_message_add_row(out, is_delete ? row : NULL, is_delete ? NULL : row);
    return STATUS_OK;
}
