#include "sync/topic_message.h"

#include "sync/connect_values.h"
#include "sync/topic_formats.h"

#include <fnmatch.h>

/* A schema registry's serializers put a zero and the schema's number in front. */
enum { REGISTRY_HEADER_SIZE = 5 };

static bool has_registry_header(slice text)
{
    return text.length >= REGISTRY_HEADER_SIZE && text.data[0] == '\0';
}

static status parse(json_object **out, slice text, error *err)
{
    static const slice byte_order_mark = {"\xEF\xBB\xBF", 3};

    if (slice_starts_with(text, byte_order_mark))
        text = slice_after(text, byte_order_mark.length);
    if (!has_registry_header(text))
        return json_parse(out, slice_trim(text), err);
    if (json_parse(out, slice_after(text, REGISTRY_HEADER_SIZE), err) == STATUS_OK)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "this looks like Avro or Protobuf for a schema registry; have the producer "
                     "write JSON, as Kafka Connect's JsonConverter does");
}

static typed_json unwrap(json_object *whole)
{
    typed_json inner;

    if (json_object_is_type(whole, json_type_object) && json_object_object_length(whole) == 2 &&
        json_object_object_get_ex(whole, "schema", &inner.schema) &&
        json_object_object_get_ex(whole, "payload", &inner.payload))
        return inner;
    return (typed_json){whole, NULL};
}

/* Kafka Connect's StringConverter writes a key as `Struct{id=42,shop=7}`. */
static json_object *read_struct_text(slice text)
{
    json_object *columns = json_object_new_object();
    slice rest = slice_after(slice_first(text, text.length - 1), strlen("Struct{"));
    buffer name = {0};

    for (slice value, part; slice_split(&value, &rest, ',') && slice_split(&part, &value, '=');) {
        buffer_clear(&name);
        buffer_append(&name, part);
        json_set_slice(columns, buffer_string(&name), value);
    }
    buffer_free(&name);
    return columns;
}

/* A bare key is kept as it was written: `0042` and `1e3` are ids, not numbers. */
static json_object *read_key(slice text, json_object *settings)
{
    json_object *whole;
    error unused;

    if (text.length == 0)
        return NULL;
    if (slice_starts_with(text, SLICE("Struct{")) && slice_ends_with(text, SLICE("}")))
        return read_struct_text(text);
    if (strchr("{\"", text.data[0]) == NULL || parse(&whole, text, &unused) != STATUS_OK)
        return json_new_slice(text);

    typed_json key = unwrap(whole);

    if (json_object_is_type(key.payload, json_type_object))
        (void)connect_decode_row(key.payload, key.schema, json_member(settings, "column_types"),
                                 &unused);
    json_object_get(key.payload);
    json_object_put(whole);
    return key.payload;
}

static status read_offers(topic_message *out, typed_json value, json_object *settings, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < listed_count(value.payload); i++) {
        json_object *row = listed_item(value.payload, i);

        if (!json_object_is_type(row, json_type_object))
            return error_set(err, STATUS_INVALID,
                             "expected an offer as a JSON object, or a list of them");
        result = connect_decode_row(row, value.schema, json_member(settings, "column_types"), err);
        topic_message_add_row(out, NULL, row);
    }
    return result;
}

static status read_value(topic_message *out, typed_json value, json_object *settings, error *err)
{
    slice format = json_slice(json_member(settings, "format"));
    bool by_shape = format.length == 0;

    if (value.payload == NULL) {
        out->kind = MESSAGE_TOMBSTONE;
        return STATUS_OK;
    }
    if (slice_is(format, "canal") || (by_shape && canal_is_message(value.payload)))
        return canal_read(out, value.payload, settings, err);
    if (!slice_is(format, "json") && debezium_is_envelope(value.payload))
        return debezium_read_envelope(out, value, settings, err);
    if (slice_is(format, "debezium") || (by_shape && debezium_is_unwrapped(value.payload)))
        return debezium_read_unwrapped(out, value, settings, err);
    return read_offers(out, value, settings, err);
}

status topic_message_read(topic_message *out, topic_bytes bytes, json_object *settings, error *err)
{
    json_object *whole = NULL;
    status result = STATUS_OK;

    *out = (topic_message){.key = read_key(bytes.key, settings)};
    if (!bytes.is_tombstone && bytes.value.length == 0)
        return error_set(err, STATUS_INVALID,
                         "the message is empty; to delete an offer, send a null value");
    if (!bytes.is_tombstone)
        result = parse(&whole, bytes.value, err);
    if (result == STATUS_OK)
        result = read_value(out, unwrap(whole), settings, err);
    json_object_put(whole);
    return result;
}

bool topic_message_set_table(topic_message *self, slice schema, slice table, json_object *settings)
{
    json_object *followed = json_member(settings, "table");

    if (table.length == 0)
        return true;
    buffer_printf(&self->table, "%.*s.%.*s", SLICE_ARGUMENTS(schema), SLICE_ARGUMENTS(table));

    const char *whole = buffer_string(&self->table);
    const char *bare = strchr(whole, '.') + 1;

    for (size_t i = 0; i < listed_count(followed); i++) {
        const char *pattern = json_object_get_string(listed_item(followed, i));

        if (fnmatch(pattern, strchr(pattern, '.') != NULL ? whole : bare, FNM_CASEFOLD) == 0)
            return true;
    }
    return followed == NULL;
}

void topic_message_add_row(topic_message *self, json_object *before, json_object *after)
{
    self->kind = MESSAGE_ROWS;
    VECTOR_PUSH(&self->rows, (row_change){json_object_get(before), json_object_get(after)});
}

void topic_message_free(topic_message *self)
{
    for (size_t i = 0; i < self->rows.count; i++) {
        json_object_put(self->rows.items[i].before);
        json_object_put(self->rows.items[i].after);
    }
    free(self->rows.items);
    json_object_put(self->key);
    buffer_free(&self->table);
    *self = (topic_message){0};
}
