#include "sync/connect_values.h"

#include "base/clock.h"
#include "model/instant.h"
#include "sync/connect_types.h"

#include <gmp.h>
#include <sodium.h>
#include <stdio.h>

#define UNAVAILABLE "__debezium_unavailable_value"

enum { MOST_DECIMAL_BYTES = 512, MOST_SCALE = 1000 };

#define LAST_SECOND INT64_C(253402300799) /* of the year 9999 */
#define FIRST_SECOND INT64_C(-62135596800)

/* The count of bytes, which is zero if it is not base64. */
static size_t read_base64(unsigned char bytes[MOST_DECIMAL_BYTES], json_object *value)
{
    slice text = json_slice(value);
    size_t count = 0;

    if (!json_object_is_type(value, json_type_string) ||
        sodium_base642bin(bytes, MOST_DECIMAL_BYTES, text.data, text.length, NULL, &count, NULL,
                          sodium_base64_VARIANT_ORIGINAL) != 0)
        return 0;
    return count;
}

bool connect_is_base64(json_object *value)
{
    unsigned char bytes[MOST_DECIMAL_BYTES];

    return read_base64(bytes, value) > 0;
}

static json_object *new_number(const char *digits)
{
    return json_object_new_double_s(strtod(digits, NULL), digits);
}

static void write_scaled(buffer *out, slice digits, int64_t scale)
{
    int64_t whole = (int64_t)digits.length - scale;

    buffer_append(out, whole > 0 ? slice_first(digits, (size_t)whole) : SLICE("0"));
    for (int64_t i = scale; i < 0 && !slice_is(digits, "0"); i++)
        buffer_append_byte(out, '0');
    if (scale <= 0)
        return;
    buffer_append_byte(out, '.');
    for (int64_t i = whole; i < 0; i++)
        buffer_append_byte(out, '0');
    buffer_append(out, slice_after(digits, (size_t)MAXIMUM(whole, 0)));
}

/* The bytes are the unscaled value, in two's complement, with the highest first. */
static status read_decimal(json_object **out, json_object *value, int64_t scale, error *err)
{
    unsigned char bytes[MOST_DECIMAL_BYTES];
    char digits[MOST_DECIMAL_BYTES * 3];
    size_t count = read_base64(bytes, value);
    buffer text = {0};
    mpz_t unscaled;

    if (count == 0 || scale < -MOST_SCALE || scale > MOST_SCALE)
        return error_set(err, STATUS_INVALID, "\"%.*s\" is not a decimal in base64",
                         SLICE_ARGUMENTS(slice_excerpt(json_slice(value))));

    bool is_negative = bytes[0] >= 0x80;

    for (size_t i = 0; is_negative && i < count; i++)
        bytes[i] ^= 0xFF;
    mpz_init(unscaled);
    mpz_import(unscaled, count, 1, 1, 0, 0, bytes);
    mpz_add_ui(unscaled, unscaled, is_negative);
    buffer_append_string(&text, is_negative ? "-" : "");
    write_scaled(&text, slice_of(mpz_get_str(digits, 10, unscaled)), scale);
    mpz_clear(unscaled);

    /* Without a fraction it may be an id, whose digits must stay as they are. */
    *out = scale > 0 ? new_number(buffer_string(&text)) : json_new_slice(buffer_slice(&text));
    buffer_free(&text);
    return STATUS_OK;
}

/* NULL for PostgreSQL's infinities. */
static json_object *read_time(int64_t count, column_type type)
{
    char fraction[INSTANT_MOST_DECIMALS];
    size_t digits = 0; /* up to the last that is not zero */
    buffer text = {0};

    for (size_t i = (size_t)type.scale; i-- > 0;) {
        fraction[i] = (char)('0' + (count % 10 + 10) % 10);
        digits = digits == 0 && fraction[i] != '0' ? i + 1 : digits;
        count = count / 10 - (count % 10 < 0);
    }
    if ((type.kind == COLUMN_DATE && __builtin_mul_overflow(count, SECONDS_PER_DAY, &count)) ||
        count < FIRST_SECOND || count > LAST_SECOND)
        return NULL;
    if (type.kind == COLUMN_TIME)
        buffer_printf(&text, "%s%02lld:%02lld:%02lld", count < 0 ? "-" : "",
                      llabs(count) / SECONDS_PER_HOUR,
                      llabs(count) % SECONDS_PER_HOUR / SECONDS_PER_MINUTE,
                      llabs(count) % SECONDS_PER_MINUTE);
    else
        moment_write(&text,
                     moment_make(count, type.kind == COLUMN_DATE ? MOMENT_DATE : MOMENT_LOCAL));
    if (type.kind == COLUMN_TIMESTAMP && digits > 0)
        buffer_printf(&text, ".%.*s", (int)digits, fraction);

    json_object *written = json_new_slice(buffer_slice(&text));

    buffer_free(&text);
    return written;
}

static json_object *parse_string(json_object *value)
{
    json_object *inner = NULL;
    error unused;

    if (json_object_is_type(value, json_type_string))
        (void)json_parse(&inner, json_slice(value), &unused);
    return inner;
}

json_object *connect_number_of(json_object *value)
{
    json_object *number = parse_string(value);

    if (json_object_is_type(number, json_type_double) &&
        strpbrk(json_object_get_string(value), "0123456789") != NULL)
        return number;
    json_object_put(number);
    return NULL;
}

json_object *connect_tree_of(json_object *value)
{
    json_object *tree = parse_string(value);

    if (json_object_is_type(tree, json_type_object) || json_object_is_type(tree, json_type_array))
        return tree;
    json_object_put(tree);
    return NULL;
}

bool connect_is_unavailable(json_object *value)
{
    /* For text, bytes, an hstore and a list of UUIDs. */
    static const char *const forms[] = {
        UNAVAILABLE,
        "X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==",
        ("{\"" UNAVAILABLE "\":\"" UNAVAILABLE "\"}"),
        "b68a35a7-17ad-35b3-af2a-ae46edb4545a",
    };
    bool has_its_bytes = json_length(value) == strlen(UNAVAILABLE);

    for (size_t i = 0; has_its_bytes && i < strlen(UNAVAILABLE); i++)
        has_its_bytes = json_object_get_int(listed_item(value, i)) == UNAVAILABLE[i];
    if (json_length(value) == 1)
        value = listed_item(value, 0);
    for (size_t i = 0; json_object_is_type(value, json_type_string) && i < COUNT_OF(forms); i++) {
        if (slice_is(json_slice(value), forms[i]))
            return true;
    }
    return has_its_bytes || json_member(value, UNAVAILABLE) != NULL;
}

static bool has_variable_scale(json_object *value)
{
    return json_object_is_type(json_member(value, "scale"), json_type_int) &&
           json_object_object_length(value) == 2 && connect_is_base64(json_member(value, "value"));
}

/* *out is a new reference, to `value` itself if that is plain already. */
static status decode(json_object **out, json_object *value, json_object *schema, column_type type,
                     error *err)
{
    status result = STATUS_OK;

    if (has_variable_scale(value))
        return read_decimal(out, json_member(value, "value"), json_member_integer(value, "scale"),
                            err);
    if (type.kind == COLUMN_DECIMAL && json_object_is_type(value, json_type_string))
        return read_decimal(out, value, type.scale, err);
    if (type.kind >= COLUMN_DATE && type.kind <= COLUMN_TIME &&
        json_object_is_type(value, json_type_int)) {
        *out = read_time(json_object_get_int64(value), type);
        return STATUS_OK;
    }
    if (type.kind == COLUMN_JSON && (*out = connect_tree_of(value)) != NULL)
        return STATUS_OK;
    if (json_object_is_type(value, json_type_object))
        result = connect_decode_row(value, schema, NULL, err);
    if ((schema = json_member(schema, "items")) != NULL)
        type = connect_type_of_schema(schema);
    for (size_t i = 0; result == STATUS_OK && i < json_length(value); i++) {
        json_object *item;

        if ((result = decode(&item, listed_item(value, i), schema, type, err)) == STATUS_OK)
            json_object_array_put_idx(value, i, item);
    }
    *out = result == STATUS_OK ? json_object_get(value) : NULL;
    return result;
}

/* A row's members are in the order of its fields, so the one at `first` is usually it. */
static json_object *find_field(json_object *schema, const char *name, size_t first)
{
    json_object *fields = json_member(schema, "fields");
    size_t count = json_length(fields);

    for (size_t i = 0; i < count; i++) {
        json_object *field = listed_item(fields, (first + i) % count);

        if (slice_is(json_slice(json_member(field, "field")), name))
            return field;
    }
    return NULL;
}

json_object *connect_field_schema(json_object *schema, const char *name)
{
    return find_field(schema, name, 0);
}

status connect_decode_row(json_object *row, json_object *schema, json_object *column_types,
                          error *err)
{
    status result = STATUS_OK;
    size_t number = 0;

    json_object_object_foreach (row, name, value) {
        json_object *field = find_field(schema, name, number++);
        column_type type = connect_type_of_schema(field);
        json_object *plain;

        if (field == NULL && json_member(column_types, name) != NULL)
            type = connect_type_of_setting(json_slice(json_member(column_types, name)));
        if (connect_is_unavailable(value))
            continue;
        if (decode(&plain, value, field, type, err) == STATUS_OK) {
            json_object_object_add(row, name, plain);
        } else {
            error_prefix(err, "the column %.*s: ", SLICE_ARGUMENTS(slice_excerpt(slice_of(name))));
            result = STATUS_INVALID;
        }
    }
    return result;
}
