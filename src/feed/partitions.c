#include "feed/partitions.h"

#include "feed/byte_scan.h"

#include <ctype.h>

enum { HEXADECIMAL = 16 };

typedef VECTOR(record_field) field_vector;

bool partition_is_folder(slice name)
{
    size_t sign = find_byte(name, 0, '=');

    return sign > 0 && sign < name.length && name.data[0] != '.';
}

/* Moves the next folder that is a partition out of *rest. */
static bool next_pair(slice *name, slice *value, slice *rest)
{
    while (rest->length > 0) {
        slice folder = slice_first(*rest, find_byte(*rest, 0, '/'));

        *rest = slice_after(*rest, folder.length + 1);
        *name = slice_first(folder, find_byte(folder, 0, '='));
        *value = slice_after(folder, name->length + 1);
        if (partition_is_folder(folder))
            return true;
    }
    return false;
}

bool partition_has_column(const char *partition, slice name)
{
    for (slice rest = slice_of(partition), found, value; next_pair(&found, &value, &rest);) {
        if (slice_equals(found, name))
            return true;
    }
    return false;
}

/* Unlike in a URL, a `+` is itself. False if the result is not UTF-8. */
static bool unescape(slice *text, arena *pool)
{
    char *plain = ARENA_ARRAY(pool, char, text->length + 1);
    size_t length = 0;

    for (size_t at = 0; at < text->length; at++) {
        const char digits[] = {byte_at(*text, at + 1), byte_at(*text, at + 2), '\0'};

        plain[length++] = text->data[at];
        if (text->data[at] == '%' && isxdigit((unsigned char)digits[0]) != 0 &&
            isxdigit((unsigned char)digits[1]) != 0) {
            plain[length - 1] = (char)strtol(digits, NULL, HEXADECIMAL);
            at += strlen(digits);
        }
    }

    cleaned_text done = characters_clean(plain, length);

    *text = characters_trim((slice){plain, done.written});
    return done.read == length;
}

static status read_fields(field_vector *out, row_list *rows, const char *partition, error *err)
{
    for (slice rest = slice_of(partition), name, value; next_pair(&name, &value, &rest);) {
        uint32_t number;

        if (!unescape(&name, &rows->text) || !unescape(&value, &rows->text))
            return error_set(err, STATUS_INVALID, "its folder's name is not UTF-8; rename it");

        status result = rows_number_name(&number, rows, name, err);

        if (result != STATUS_OK)
            return result;
        if (value.length > 0 && !slice_is(value, "__HIVE_DEFAULT_PARTITION__"))
            VECTOR_PUSH(out, (record_field){number, value});
    }
    return STATUS_OK;
}

static bool has_field(record own, uint32_t name)
{
    for (size_t i = 0; i < own.count; i++) {
        if (own.fields[i].name == name)
            return true;
    }
    return false;
}

static status widen_rows(row_list *rows, const field_vector *shared, error *err)
{
    field_vector widened = {0};
    size_t typed = 0;
    status result = STATUS_OK;

    for (size_t i = 0; i < rows->rows.count; i++) {
        feed_row *row = &rows->rows.items[i];
        record own = rows_record(rows, row);
        size_t start = widened.count;

        for (; typed < rows->typed_numbers.count &&
               rows->typed_numbers.items[typed] < row->first_field + own.count;
             typed++)
            rows->typed_numbers.items[typed] += start - row->first_field;
        for (size_t at = 0; at < own.count; at++)
            VECTOR_PUSH(&widened, own.fields[at]);
        for (size_t at = 0; at < shared->count; at++) {
            if (!has_field(own, shared->items[at].name))
                VECTOR_PUSH(&widened, shared->items[at]);
        }
        row->first_field = start;
        row->field_count = widened.count - start;
        if (row->field_count > RECORD_MAX_FIELDS)
            result = record_too_wide(row->field_count, err);
    }
    rows->fields.count = 0;
    for (size_t at = 0; at < widened.count; at++)
        VECTOR_PUSH(&rows->fields, widened.items[at]);
    rows->row_start = rows->fields.count;
    free(widened.items);
    return result;
}

status partition_add_fields(row_list *rows, const char *partition, error *err)
{
    field_vector shared = {0};
    status result = read_fields(&shared, rows, partition, err);

    if (result == STATUS_OK && shared.count > 0)
        result = widen_rows(rows, &shared, err);
    free(shared.items);
    return result;
}
