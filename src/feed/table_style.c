#include "feed/table_style.h"

#include "feed/byte_scan.h"
#include "feed/csv_header.h"
#include "feed/hive_text.h"
#include "feed/job_output.h"
#include "feed/partitions.h"

enum { SAMPLED_ROWS = 100 };

static const char *separators_of(const feed_part *part, slice head)
{
    slice line = slice_first(head, find_byte(head, 0, '\n'));

    if (find_byte(line, 0, HIVE_BETWEEN_CELLS) < line.length)
        return "\1";
    return part->format == &tsv_format ? "\t" : ",;\t|";
}

static void choose_quoting(csv_reader *reader, const feed_part *part, const format_guide *guide)
{
    bool is_from_spark = job_writer_of(part->name) == WRITER_SPARK;

    /* Spark quotes its CSV even where the separator is Hive's. */
    if (part->format == &hive_format && !(is_from_spark && strstr(part->name, ".csv") != NULL))
        reader->quoting = CSV_NO_QUOTES;
    else if (guide->table->knows_quoting)
        reader->quoting = guide->table->quoting;
    else
        reader->quoting = csv_find_quoting(reader, is_from_spark ? CSV_BACKSLASH : CSV_DOUBLED);
}

/* Whether one of the first rows has that many cells. *widest grows to the most that were seen. */
static bool has_row_of(size_t width, size_t *widest, csv_reader *reader)
{
    reader->at = 0;
    for (size_t i = 0; i < SAMPLED_ROWS && csv_read_row(reader); i++) {
        *widest = MAXIMUM(*widest, reader->cells.count);
        if (reader->cells.count == width)
            return true;
    }
    return false;
}

static bool is_header(const csv_reader *reader, slice_list names)
{
    for (size_t i = 0; i < MINIMUM(names.count, reader->cells.count); i++) {
        if (!slice_is_ignoring_case(characters_trim(reader->cells.items[i]), names.items[i].data))
            return false;
    }
    return true;
}

/* A table's definition lists the columns of its partitions too, which its files lack. */
static slice_list without_partitions(slice_list columns, const feed_part *part, arena *pool)
{
    slice *kept = ARENA_ARRAY(pool, slice, columns.count);
    size_t count = 0;

    for (size_t i = 0; i < columns.count; i++) {
        if (!partition_has_column(part->partition, columns.items[i]))
            kept[count++] = columns.items[i];
    }
    return (slice_list){kept, count};
}

static status take_columns(csv_reader *reader, const feed_part *part, const format_guide *guide,
                           error *err)
{
    slice_list names = without_partitions(guide->table->columns, part, reader->pool);
    const char *separator = separators_of(part, reader->text);
    size_t widest = 0;

    for (; *separator != '\0'; separator++) {
        reader->separator = *separator;
        choose_quoting(reader, part, guide);
        if (has_row_of(names.count, &widest, reader))
            break;
    }
    if (*separator == '\0')
        return error_set(err, STATUS_INVALID,
                         "--columns names %zu, and the rows here have %zu; name every column in "
                         "order. They are remembered, and `--columns header` clears them",
                         names.count, widest);
    reader->at = 0;
    csv_read_row(reader);
    reader->at = is_header(reader, names) ? reader->at : 0;
    reader->cells.count = 0;
    for (size_t i = 0; i < names.count; i++)
        VECTOR_PUSH(&reader->cells, names.items[i]);
    return STATUS_OK;
}

status table_style_find(size_t *start, csv_reader *reader, const feed_part *part,
                        const format_guide *guide, error *err)
{
    *start = 0;
    if (guide->table->columns.count > 0)
        return take_columns(reader, part, guide, err);

    csv_header found =
        csv_header_find(reader->text, separators_of(part, reader->text), guide->rules);

    *start = found.offset;
    reader->separator = found.separator;
    reader->at = found.offset;
    choose_quoting(reader, part, guide);
    csv_read_row(reader);
    for (size_t i = 0; part->format == &hive_format && i < reader->cells.count; i++)
        reader->cells.items[i] = hive_text_readable(reader->cells.items[i], reader->pool);
    return STATUS_OK;
}
