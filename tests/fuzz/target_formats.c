/* CSV, Hive's text, JSON and XML, from sniffing to rows. A file that can be read has to give the
 * same rows however it is cut into chunks, and cells have to survive being written as CSV. */
#include "base/utf8_text.h"
#include "feed/hive_text.h"
#include "feed/settings.h"
#include "fuzz.h"

static void write_quoted(buffer *out, slice cell, csv_quoting quoting)
{
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.data[i] == '"' || (quoting == CSV_BACKSLASH && cell.data[i] == '\\'))
            buffer_append_byte(out, quoting == CSV_BACKSLASH ? '\\' : '"');
        buffer_append_byte(out, cell.data[i]);
    }
    buffer_append_byte(out, '"');
}

static void check_row(const csv_reader *read)
{
    buffer row = {0};

    for (size_t i = 0; i < read->cells.count; i++) {
        write_quoted(&row, read->cells.items[i], read->quoting);
        buffer_append_byte(&row, i + 1 < read->cells.count ? ',' : '\n');
    }

    csv_reader again = {buffer_slice(&row), ',', .pool = read->pool, .quoting = read->quoting};

    ASSERT(csv_measure_rows(again.text, ',', again.quoting, false) == row.length);
    ASSERT(csv_read_row(&again) && again.cells.count == read->cells.count);
    for (size_t i = 0; i < again.cells.count; i++)
        fuzz_require_same(again.cells.items[i], read->cells.items[i], "a quoted cell");
    free(again.cells.items);
    buffer_free(&row);
}

static void check_cells(slice text, csv_quoting quoting, arena *pool)
{
    csv_reader reader = {text, ',', .pool = pool, .quoting = quoting};

    while (csv_read_row(&reader))
        check_row(&reader);
    free(reader.cells.items);
}

static void describe_rows(buffer *out, row_list *rows)
{
    rows_update_names(rows);
    for (size_t i = 0; i < rows->rows.count; i++) {
        const feed_row *row = &rows->rows.items[i];
        record read = rows_record(rows, row);

        buffer_printf(out, "line %d, fault %d:", (int)row->line, (int)row->kind);
        for (size_t at = 0; at < read.count; at++) {
            ASSERT(utf8_is_text(read.fields[at].value));
            buffer_printf(out, " %.*s=%.*s",
                          SLICE_ARGUMENTS(string_table_get(&rows->names, read.fields[at].name)),
                          SLICE_ARGUMENTS(read.fields[at].value));
        }
        buffer_append_byte(out, '\n');
    }
    rows_clear(rows);
}

/* As the splitter does, but each chunk adds only `step` bytes to what the last one left. */
static status read_chunks(buffer *out, row_list *rows, chunk rest, size_t step, error *err)
{
    const feed_format *format = rest.part->format;
    status result = STATUS_OK;
    size_t carried = 0;

    for (bool is_last = false; result == STATUS_OK && !is_last;) {
        size_t length = MINIMUM(carried + step, rest.text.length);
        size_t used = 0;

        while (length < rest.text.length && U8_IS_TRAIL(rest.text.data[length]))
            length++;
        is_last = length == rest.text.length;

        chunk piece = {rest.part, .line = rest.line, .is_last = is_last,
                       .text = fuzz_isolate(slice_first(rest.text, length))};

        if ((result = format->cut(&used, rest.part->layout, &piece, err)) == STATUS_OK)
            result = format->parse(rows, &piece, err);
        describe_rows(out, rows);
        chunk_skip(&rest, used);
        chunk_free(&piece);
        carried = length - used;
    }
    return result;
}

static status read_file(buffer *out, slice text, const feed_format *format, size_t step,
                        arena *pool, error *err)
{
    static const slice columns[] = {{"id", 2}, {"title", 5}, {"price", 5}};
    name_registry registry = {.mutex = PTHREAD_MUTEX_INITIALIZER};
    row_list rows = {.registry = &registry};
    feed_part part = {(char *)"feed", "", .format = format};
    chunk whole = {&part, .line = 1, .text = text, .is_last = true};
    feed_settings settings;

    fuzz_require_ok(feed_settings_read(&settings, NULL, &(field_schema){0}, pool, err), err);
    if (format == &hive_format)
        settings.table.columns = (slice_list){columns, COUNT_OF(columns)};

    const format_guide guide = {&settings.rules, .rows = &rows, .table = &settings.table};
    status result = format->open(&part, &whole, &guide, err);

    if (result == STATUS_OK)
        result = read_chunks(out, &rows, whole, step, err);
    if (part.layout != NULL)
        part.format->close(part.layout);
    rows_free(&rows);
    string_table_free(&registry.names);
    return result;
}

static void run(slice input, arena *pool)
{
    bool is_hive = hive_text_recognise("feed", input, true);
    char *bytes = (char *)arena_copy(pool, input).data;
    cleaned_text cleaned = (is_hive ? hive_text_clean : characters_clean)(bytes, input.length);
    slice text = fuzz_isolate((slice){bytes, cleaned.written});
    buffer whole = {0};
    buffer pieces = {0};
    error err = {0};

    if (slice_trim(text).length == 0)
        return;
    check_cells(text, CSV_DOUBLED, pool);
    check_cells(text, CSV_BACKSLASH, pool);

    const feed_format *format = is_hive ? &hive_format : format_recognise(text);
    size_t step = 1 + text.length / 64 + slice_hash(text) % 16;

    if (fuzz_accepts(read_file(&whole, text, format, text.length, pool, &err), &err)) {
        fuzz_require_ok(read_file(&pieces, text, format, step, pool, &err), &err);
        fuzz_require_same(buffer_slice(&pieces), buffer_slice(&whole), "the rows of small chunks");
    }
    buffer_free(&whole);
    buffer_free(&pieces);
}

const fuzz_target fuzz_formats = {"formats", .run = run};
