#include "feed/named_columns.h"

#include "feed/byte_scan.h"
#include "feed/recipe.h"
#include "feed/rows.h"

enum { MOST_ROWS_ABOVE = 100 };

static bool read_header(named_header *out, csv_reader *reader, const named_column *columns)
{
    unsigned best[NAMED_COLUMNS_MOST] = {0};
    buffer key = {0};

    csv_read_row(reader);
    out->separator = reader->separator;
    out->end = reader->at;
    out->next_line = reader->line;
    out->width = reader->cells.count;
    for (size_t which = 0; which < NAMED_COLUMNS_MOST; which++)
        out->positions[which] = SIZE_MAX;
    for (size_t i = 0; i < MINIMUM(reader->cells.count, RECORD_MAX_FIELDS); i++) {
        buffer_clear(&key);
        recipe_write_key(&key, slice_first(reader->cells.items[i], NAME_MAX_BYTES));
        for (size_t which = 0; columns[which].names != NULL; which++) {
            unsigned rank;

            if (patterns_match(&rank, columns[which].names, buffer_slice(&key)) &&
                (out->positions[which] == SIZE_MAX || rank < best[which])) {
                out->positions[which] = i;
                best[which] = rank;
            }
        }
    }
    buffer_free(&key);
    for (size_t which = 0; columns[which].names != NULL; which++) {
        if (columns[which].is_required && out->positions[which] == SIZE_MAX)
            return false;
    }
    return true;
}

static void list_ignored(json_object *ignored, const named_header *header, const csv_reader *reader)
{
    for (size_t i = 0; i < MINIMUM(reader->cells.count, RECORD_MAX_FIELDS); i++) {
        slice name = characters_trim(reader->cells.items[i]);
        bool is_used = name.length == 0;

        for (size_t which = 0; which < NAMED_COLUMNS_MOST; which++)
            is_used |= header->positions[which] == i;
        if (!is_used)
            json_object_array_add(ignored, json_new_slice(slice_excerpt(name)));
    }
}

bool named_header_find(named_header *out, json_object *ignored, slice text,
                       const named_column *columns)
{
    arena pool = {0};
    csv_reader reader = {.pool = &pool};
    bool is_found = false;
    size_t start = 0;

    for (uint64_t line = 1; !is_found && line <= MOST_ROWS_ABOVE && start < text.length; line++) {
        reader.text =
            slice_first(text, MINIMUM(find_byte(text, start, '\n') + 1, start + RECORD_MAX_BYTES));
        for (const char *separator = ",;\t|"; !is_found && *separator != '\0'; separator++) {
            reader.separator = *separator;
            reader.at = start;
            reader.line = line;
            is_found = read_header(out, &reader, columns);
        }
        start = reader.text.length;
    }
    if (is_found && ignored != NULL)
        list_ignored(ignored, out, &reader);
    free(reader.cells.items);
    arena_free(&pool);
    return is_found;
}

slice named_cell(const csv_reader *reader, const named_header *header, size_t column_number)
{
    size_t at = header->positions[column_number];

    return at < reader->cells.count ? characters_trim(reader->cells.items[at]) : SLICE("");
}

static bool has_text_from(const csv_reader *reader, size_t first)
{
    for (size_t i = first; i < reader->cells.count; i++) {
        if (characters_trim(reader->cells.items[i]).length > 0)
            return true;
    }
    return false;
}

bool named_row_is_blank(const csv_reader *reader, slice written)
{
    return !has_text_from(reader, 0) || (reader->cells.count == 1 && written.data[0] == '#');
}

status named_row_check_width(const csv_reader *reader, const named_header *header, error *err)
{
    if (!has_text_from(reader, header->width))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "the row has more cells than the header; put quotes around those that hold "
                     "the separator");
}
