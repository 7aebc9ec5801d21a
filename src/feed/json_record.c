#include "feed/json_record.h"

#include "feed/json_variants.h"

/* Each variant repeats its product, which must not multiply a record without bound. */
enum { MOST_BYTES_OF_VARIANTS = 32 * MIB };

typedef struct flattener {
    row_list *rows;
    json_tokener *tokener;
    buffer name;
    buffer digits;
    bool has_huge_integer;
} flattener;

/* json-c gives the nearest 64-bit number for a larger one, and says nothing. */
static slice integer_text(flattener *state, json_object *value)
{
    int64_t number = json_object_get_int64(value);

    state->has_huge_integer |= number == INT64_MIN || json_object_get_uint64(value) == UINT64_MAX;
    if (number == INT64_MAX)
        return json_slice(value);
    buffer_clear(&state->digits);
    buffer_append_integer(&state->digits, number);
    return buffer_slice(&state->digits);
}

static status add_scalar(flattener *state, json_object *value, error *err)
{
    row_list *rows = state->rows;
    uint32_t name;
    status result = rows_number_name(&name, rows, buffer_slice(&state->name), err);

    if (result != STATUS_OK)
        return result;
    if (json_object_is_type(value, json_type_double))
        VECTOR_PUSH(&rows->typed_numbers, rows->fields.count);
    rows_add_copy(rows, name,
                  json_object_is_type(value, json_type_int) ? integer_text(state, value)
                                                            : json_slice(value));
    return STATUS_OK;
}

static status flatten(flattener *state, json_object *value, error *err);

static status flatten_members(flattener *state, json_object *object, error *err)
{
    size_t length = state->name.length;

    json_object_object_foreach (object, key, member) {
        if (length > 0)
            buffer_append_byte(&state->name, '.');
        buffer_append_string(&state->name, key);

        status result = flatten(state, member, err);

        state->name.length = length;
        if (result != STATUS_OK)
            return result;
    }
    return STATUS_OK;
}

static status flatten(flattener *state, json_object *value, error *err)
{
    size_t first = state->rows->fields.count;
    status result = STATUS_OK;

    switch (json_object_get_type(value)) {
    case json_type_null:
        return STATUS_OK;
    case json_type_object:
        result = flatten_members(state, value, err);
        rows_put_name_first(state->rows, first);
        return result;
    case json_type_array:
        for (size_t i = 0; result == STATUS_OK && i < json_length(value); i++)
            result = flatten(state, json_object_array_get_idx(value, i), err);
        return result;
    default:
        return add_scalar(state, value, err);
    }
}

static status add_object(flattener *state, json_object *value, feed_row added, error *err)
{
    state->has_huge_integer = false;

    status result = flatten_members(state, value, err);

    if (state->has_huge_integer)
        added.kind = FAULT_HUGE_INTEGER;
    return result == STATUS_OK ? rows_end_row(state->rows, added, err) : result;
}

static status add_variants(flattener *state, json_object *product, feed_row added, error *err)
{
    size_t count = state->rows->has_no_variants ? 0 : json_variant_count(product);
    status result = STATUS_OK;
    size_t bytes = 0;

    for (size_t i = 0; result == STATUS_OK && i < count; i++) {
        json_object *variant = json_variant_record(product, i);

        if ((bytes += json_text(variant).length) > MOST_BYTES_OF_VARIANTS)
            result = error_set(err, STATUS_TOO_LARGE,
                               "this product's variants come to over %d MiB; split it",
                               MOST_BYTES_OF_VARIANTS / MIB);
        else
            result = add_object(state, variant, added, err);
        json_object_put(variant);
    }
    return count > 0 ? result : add_object(state, product, added, err);
}

static status add_record(void *context, feed_row added, error *err)
{
    flattener *state = context;

    json_tokener_reset(state->tokener);

    json_object *value =
        json_tokener_parse_ex(state->tokener, added.text.data, (int)added.text.length);
    status result;

    if (json_tokener_get_error(state->tokener) == json_tokener_error_depth)
        result = record_too_deep(err);
    else if (json_object_is_type(value, json_type_object) &&
             json_tokener_get_parse_end(state->tokener) == added.text.length)
        result = add_variants(state, value, added, err);
    else
        result = rows_end_row(
            state->rows, (feed_row){.line = added.line, .text = added.text, .kind = FAULT_BAD_JSON},
            err);
    json_object_put(value);
    return result;
}

status json_parse_spans(row_list *out, const chunk *piece, error *err)
{
    /* json-c counts the innermost value as a level. */
    flattener state = {.rows = out, .tokener = json_tokener_new_ex(RECORD_MAX_DEPTH + 1)};

    ASSERT(state.tokener != NULL);
    json_tokener_set_flags(state.tokener, JSON_TOKENER_STRICT);

    status result = chunk_visit_spans(piece, add_record, &state, err);

    json_tokener_free(state.tokener);
    buffer_free(&state.name);
    buffer_free(&state.digits);
    return result;
}

status json_add_row(row_list *out, json_object *object, error *err)
{
    flattener state = {.rows = out};
    status result = add_object(&state, object, (feed_row){0}, err);

    buffer_free(&state.name);
    buffer_free(&state.digits);
    return result;
}
