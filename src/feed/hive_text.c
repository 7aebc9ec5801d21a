#include "feed/hive_text.h"

#include "feed/byte_scan.h"
#include "feed/job_output.h"

enum { DEEPEST_MARK = '\b' };

bool hive_text_recognise(const char *path, slice head, bool has_columns)
{
    slice line = slice_first(head, find_byte(head, 0, '\n'));
    size_t mark = find_byte(line, 0, HIVE_BETWEEN_CELLS);
    job_writer writer = job_writer_of(path);

    /* XML and JSON, and UTF-16, in which a \001 is half a character. */
    if (strchr("<{[", byte_at(line, 0)) != NULL || find_byte(head, 0, '\0') < head.length)
        return false;
    /* Under such a name, CSV has a header or, from Hive's own writer, quotes around every cell. */
    if (mark == line.length)
        return writer == WRITER_HIVE && line.data[0] != '"' &&
               (has_columns || find_text(head, 0, SLICE("\\N")) < head.length);
    return has_columns || writer != WRITER_UNKNOWN ||
           (mark > 0 && mark < find_any_of_three(line, 0, ',', ';', '\t'));
}

cleaned_text hive_text_clean(char *bytes, size_t length)
{
    cleaned_text done = {0};

    while (done.read < length) {
        size_t end = done.read;

        while (end < length && (bytes[end] == '\0' || (unsigned char)bytes[end] > DEEPEST_MARK))
            end++;

        cleaned_text run = characters_clean(bytes + done.read, end - done.read);

        memmove(bytes + done.written, bytes + done.read, run.written);
        done.read += run.read;
        done.written += run.written;
        if (done.read < end || end == length)
            break;
        bytes[done.written++] = (char)(bytes[end] <= HIVE_AFTER_KEY ? bytes[end] : ' ');
        done.read++;
    }
    return done;
}

slice hive_text_readable(slice written, arena *pool)
{
    static const char shown[] = {
        [HIVE_BETWEEN_CELLS] = '\t', [HIVE_BETWEEN_ITEMS] = '|', [HIVE_AFTER_KEY] = '='};
    char *copy = ARENA_ARRAY(pool, char, written.length + 1);

    for (size_t at = 0; at < written.length; at++) {
        unsigned char byte = (unsigned char)written.data[at];

        copy[at] = (char)(byte < sizeof shown ? shown[byte] : written.data[at]);
    }
    return (slice){copy, written.length};
}

static status add_item(row_list *out, uint32_t name, slice item, error *err)
{
    size_t key_end = find_byte(item, 0, HIVE_AFTER_KEY);
    slice value = key_end < item.length ? slice_after(item, key_end + 1) : item;
    status result = STATUS_OK;

    if (slice_is(slice_trim(value), "\\N"))
        return STATUS_OK;
    if (key_end < item.length) {
        slice column = string_table_get(&out->names, name);
        slice key = hive_text_readable(slice_first(item, key_end), &out->text);
        const char *nested =
            arena_printf(&out->text, "%.*s.%.*s", SLICE_ARGUMENTS(column), SLICE_ARGUMENTS(key));

        result = rows_number_name(&name, out, slice_of(nested), err);
    }
    if (contains_either(value, HIVE_BETWEEN_CELLS, HIVE_AFTER_KEY))
        value = hive_text_readable(value, &out->text);
    if (result == STATUS_OK)
        rows_add_field(out, name, value);
    return result;
}

status hive_text_add_cell(row_list *out, uint32_t name, slice cell, error *err)
{
    status result = STATUS_OK;

    while (result == STATUS_OK && cell.length > 0) {
        slice item = slice_first(cell, find_byte(cell, 0, HIVE_BETWEEN_ITEMS));

        result = add_item(out, name, item, err);
        cell = slice_after(cell, item.length + 1);
    }
    return result;
}
