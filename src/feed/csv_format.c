/* Tables with a comma, a semicolon, a tab or a bar between their cells, and Hive's text. */
#include "feed/byte_scan.h"
#include "feed/columns_check.h"
#include "feed/csv.h"
#include "feed/csv_runaway.h"
#include "feed/format.h"
#include "feed/hive_text.h"
#include "feed/job_output.h"
#include "feed/mapping.h"
#include "feed/table_style.h"

typedef struct table_layout {
    char separator;
    csv_quoting quoting;
    bool is_hive;
    bool may_end_short;     /* a short last row is then no sign that the file is cut off */
    VECTOR(uint32_t) names; /* of the columns */
    buffer header;          /* as written, to know it again where files were joined */
    row_pattern pattern;
} table_layout;

/* A map that finds the title, or a record's id, by its position is for a table without a header. */
static bool numbers_columns(const format_guide *guide)
{
    const recipe *rules = guide->rules;
    int64_t position;

    for (size_t i = 0; guide->table->columns.count == 0 && i < rules->map_count; i++) {
        if (rules->map[i].target.role == (recipe_is_for_records(rules) ? ROLE_ID : ROLE_TITLE))
            return slice_to_integer(&position, rules->map[i].column);
    }
    return false;
}

static size_t find_column(slice_list names, const recipe *rules, role_set wanted)
{
    for (size_t i = 0; i < names.count; i++) {
        if ((mapping_roles_of(rules, names.items[i]) & wanted) != 0)
            return i;
    }
    return SIZE_MAX;
}

static status name_columns(table_layout *layout, csv_reader *header, const feed_part *part,
                           const format_guide *guide, error *err)
{
    bool is_numbered = numbers_columns(guide);
    status result = STATUS_OK;

    /* Empty cells make no fields, so a table may be wider than any one record. */
    if (header->cells.count > SOURCE_MAX_NAMES)
        return error_set(err, STATUS_TOO_LARGE,
                         "the header has %zu columns, and the limit is 50,000; leave some out",
                         header->cells.count);
    for (size_t i = 0; result == STATUS_OK && i < header->cells.count; i++) {
        slice *name = &header->cells.items[i];
        uint32_t number = 0;

        layout->pattern.has_spaced_cells |= byte_at(*name, 0) == ' ';
        *name = characters_trim(*name);
        if (is_numbered || name->length == 0)
            *name = slice_of(arena_printf(header->pool, "column_%zu", i + 1));
        result = rows_number_name(&number, guide->rows, *name, err);
        VECTOR_PUSH(&layout->names, number);
    }
    if (result != STATUS_OK)
        return result;

    slice_list names = {header->cells.items, header->cells.count};
    recipe rules = *guide->rules;

    rules.dialect = mapping_recognise(&rules, names);
    layout->pattern.separator = layout->separator;
    layout->pattern.width = names.count;
    layout->pattern.id_column = find_column(names, &rules, ROLES_OF_IDS);
    layout->pattern.price_column = find_column(names, &rules, ROLE_BIT(ROLE_PRICE));
    if (guide->table->is_surveyed && part->number == 0)
        return STATUS_OK;
    return columns_check(names, &rules, err);
}

/* Jobs write no header unless they are told to, so the row that was taken for one is data. */
static status explain_missing_header(status result, const feed_part *part, size_t width,
                                     const format_guide *guide, error *err)
{
    error cause = *err;

    if (result != STATUS_INVALID || guide->table->columns.count > 0 || numbers_columns(guide) ||
        (part->format != &hive_format && job_writer_of(part->name) == WRITER_UNKNOWN))
        return result;
    return error_set(err, result,
                     "if this part has no header, name its %zu columns in order, as in --columns "
                     "id,title,price. Taken as one: %s",
                     width, cause.message);
}

/* Blank rows, comments, and the header again. */
static bool is_filler(size_t filled_cells, const table_layout *layout, slice written)
{
    return filled_cells == 0 || (filled_cells == 1 && written.data[0] == '#') ||
           slice_equals(written, buffer_slice(&layout->header));
}

/* Some programs leave out the empty cells at the end of any row, but not of the last row alone.
 * This goes by the file's start, which the first chunk always holds, and so not by where chunks are
 * cut. A file of one row has nothing to go by. */
static bool has_ragged_start(const table_layout *layout, slice start, bool is_whole_file)
{
    arena pool = {0};
    size_t length = csv_measure_rows(start, layout->separator, layout->quoting, false);
    csv_reader reader = {slice_first(start, length), layout->separator, .pool = &pool,
                         .quoting = layout->quoting};
    bool has_rows = false;
    bool is_ragged = false;

    for (size_t at = 0; !is_ragged && csv_read_row(&reader); at = reader.at) {
        size_t filled = 0;

        for (size_t i = 0; filled < 2 && i < reader.cells.count; i++)
            filled += characters_trim(reader.cells.items[i]).length > 0;
        if (is_filler(filled, layout, slice_between(start, at, reader.at)))
            continue;
        has_rows = true;
        is_ragged = reader.cells.count < layout->names.count;
    }
    free(reader.cells.items);
    arena_free(&pool);
    return is_ragged || (is_whole_file && !has_rows);
}

static status open_table(feed_part *part, chunk *first, const format_guide *guide, error *err)
{
    table_layout *layout = NEW(table_layout);
    arena pool = {0};
    csv_reader header = {first->text, .pool = &pool};
    slice head = slice_first(first->text, RECORD_MAX_BYTES);
    size_t length = first->text.length;
    size_t start;
    status result = table_style_find(&start, &header, part, guide, err);

    part->layout = layout;
    layout->separator = header.separator;
    layout->quoting = header.quoting;
    layout->is_hive = part->format == &hive_format;
    if (!layout->is_hive)
        part->format = header.separator == '\t' ? &tsv_format : &csv_format;
    if (result == STATUS_OK &&
        (result = name_columns(layout, &header, part, guide, err)) != STATUS_OK)
        result = explain_missing_header(result, part, header.cells.count, guide, err);
    result = chunk_blame(result, first, start, err);
    if (!numbers_columns(guide)) {
        buffer_append(&layout->header, slice_between(first->text, start, header.at));
        chunk_skip(first, header.at);
    }
    if (result == STATUS_OK && !layout->is_hive &&
        !(first->is_last && slice_ends_with(first->text, SLICE("\n"))))
        layout->may_end_short = has_ragged_start(
            layout, slice_after(head, length - first->text.length), head.length == length);
    free(header.cells.items);
    arena_free(&pool);
    return result;
}

static status cut_table(size_t *used, void *state, chunk *piece, error *err)
{
    const table_layout *layout = state;

    *used = csv_measure_rows(piece->text, layout->separator, layout->quoting, piece->is_last);
    if (piece->is_last && *used < piece->text.length) {
        error_write(err, "a quote in this row is never closed, so the file looks cut off; fetch it "
                         "again, or close the quote");
        return chunk_blame(STATUS_TRUNCATED, piece, *used, err);
    }
    piece->text.length = *used;
    return STATUS_OK;
}

static status add_row(row_list *out, const table_layout *layout, const csv_reader *reader,
                      feed_row added, slice written, error *err)
{
    size_t width = MINIMUM(reader->cells.count, layout->names.count);
    bool has_line_end = written.data[written.length - 1] == '\n';

    VECTOR_RESERVE(&out->fields, width);
    for (size_t i = 0; i < width; i++)
        rows_add_field(out, layout->names.items[i], reader->cells.items[i]);
    /* A separator inside an unquoted value has moved the cells after it to the wrong columns. */
    for (size_t i = width; i < reader->cells.count && added.detail.length == 0; i++) {
        added.detail = characters_trim(reader->cells.items[i]);
        added.kind = added.detail.length > 0 ? FAULT_EXTRA_CELLS : added.kind;
    }
    if (added.kind == FAULT_NONE &&
        is_filler(out->fields.count - out->row_start, layout, written)) {
        out->fields.count = out->row_start;
        return STATUS_OK;
    }
    if (!has_line_end && width < layout->names.count) {
        if (!layout->may_end_short)
            return error_set(
                err, STATUS_TRUNCATED,
                "the last row stops short, so the file looks cut off; fetch it again, or end "
                "the row with a line break if it is whole");
        added.kind = FAULT_SHORT_LAST_ROW;
    }
    added.text = slice_first(written, written.length - has_line_end);
    return rows_end_row(out, added, err);
}

/* Hive writes every cell, and does nothing about a line break or a separator inside one. */
static status add_hive_row(row_list *out, const table_layout *layout, const csv_reader *reader,
                           feed_row added, slice written, error *err)
{
    bool has_line_end = written.data[written.length - 1] == '\n';
    bool is_whole = reader->cells.count == layout->names.count;
    status result = STATUS_OK;

    if (slice_trim(written).length == 0 || slice_equals(written, buffer_slice(&layout->header)))
        return STATUS_OK;
    if (!has_line_end && reader->cells.count < layout->names.count)
        return error_set(err, STATUS_TRUNCATED,
                         "the last row stops short, so the file looks cut off; copy it again");
    for (size_t i = 0; is_whole && result == STATUS_OK && i < layout->names.count; i++)
        result = hive_text_add_cell(out, layout->names.items[i], reader->cells.items[i], err);
    added.text =
        hive_text_readable(slice_first(written, written.length - has_line_end), &out->text);
    if (!is_whole) {
        added.kind = FAULT_WRONG_WIDTH;
        added.detail = added.text;
    }
    return result == STATUS_OK ? rows_end_row(out, added, err) : result;
}

/* Reads a row that ends where its line does, whatever its quotes say. */
static void read_line(csv_reader *reader)
{
    slice whole = reader->text;

    reader->text = slice_first(whole, find_byte(whole, reader->at, '\n') + 1);
    csv_read_row(reader);
    reader->text = whole;
}

static status parse_table(row_list *out, const chunk *piece, error *err)
{
    const table_layout *layout = piece->part->layout;
    csv_reader reader = {piece->text, layout->separator, .line = piece->line, .pool = &out->text,
                         .quoting = layout->quoting};
    size_t runaway_end = 0;
    status result = STATUS_OK;

    while (result == STATUS_OK) {
        feed_row added = {.line = reader.line};
        size_t start = reader.at;

        if (start < runaway_end)
            read_line(&reader);
        else if (!csv_read_row(&reader))
            break;
        if (layout->quoting == CSV_DOUBLED &&
            reader.line > added.line + (reader.text.data[reader.at - 1] == '\n') &&
            csv_is_runaway(slice_between(piece->text, start, reader.at), &layout->pattern)) {
            runaway_end = reader.at;
            reader.at = start;
            reader.line = added.line;
            added.kind = FAULT_RUNAWAY_QUOTE;
            read_line(&reader);
        }

        slice written = slice_between(piece->text, start, reader.at);

        result = layout->is_hive ? add_hive_row(out, layout, &reader, added, written, err)
                                 : add_row(out, layout, &reader, added, written, err);
        result = chunk_blame_line(result, piece, added.line, err);
    }
    free(reader.cells.items);
    return result;
}

static void close_table(void *state)
{
    table_layout *layout = state;

    free(layout->names.items);
    buffer_free(&layout->header);
    free(layout);
}

const feed_format csv_format = {"csv", open_table, cut_table, parse_table, close_table};
const feed_format tsv_format = {"tsv", open_table, cut_table, parse_table, close_table};
const feed_format hive_format = {"hive", open_table, cut_table, parse_table, close_table};
