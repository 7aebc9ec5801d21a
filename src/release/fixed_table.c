#include "release/fixed_table.h"

#include "feed/csv_runaway.h"
#include "release/fixed_row.h"

#include <inttypes.h>

enum { MOST_FAULTS_SHOWN = 8 };

static const named_column columns[] = {
    [FIXED_CHANNEL] = {NAMES("channel", "pricelist"), false},
    [FIXED_SOURCE] = {NAMES("source"), false},
    [FIXED_ID] = {NAMES("id", "offerid", "itemid", "productid", "sku"), true},
    [FIXED_PRICE] = {NAMES("price", "fixedprice", "amount"), true},
    [FIXED_CURRENCY] = {NAMES("currency"), false},
    [FIXED_STARTS] = {NAMES("starts", "start", "startdate", "startsat", "validfrom"), false},
    [FIXED_ENDS] = {NAMES("ends", "end", "enddate", "endsat", "validto", "validuntil"), false},
    [FIXED_DISCOUNTABLE] = {NAMES("discountable"), false},
    {0},
};

/* A row that is cut off before its price must not pass for a deletion. */
static status check_width(const fixed_reader *reader, slice written, error *err)
{
    const named_header *header = &reader->header;
    const row_pattern pattern = {header->separator, header->width, header->positions[FIXED_ID],
                                 header->positions[FIXED_PRICE], false};

    if (csv_is_runaway(written, &pattern))
        return error_set(err, STATUS_INVALID,
                         "a quote swallows the rows after it; close or remove it");
    if (reader->csv.cells.count <= header->positions[FIXED_PRICE])
        return error_set(err, STATUS_INVALID,
                         "the row stops before its price; check that the file is not cut off");
    return named_row_check_width(&reader->csv, header, err);
}

static status add_row(fixed_reader *reader, slice written, uint64_t line, error *err)
{
    fixed_table *table = reader->table;
    fixed_price row;
    status result;

    if (named_row_is_blank(&reader->csv, written))
        return STATUS_OK;
    if ((result = check_width(reader, written, err)) != STATUS_OK ||
        (result = fixed_row_read(&row, reader, err)) != STATUS_OK)
        return result;

    size_t number = string_table_add(&table->keys, fixed_price_key(&reader->key, &row));

    if (number == table->rows.count) {
        VECTOR_PUSH(&table->rows, row);
        VECTOR_PUSH(&reader->lines, line);
    } else if (!fixed_prices_agree(&row, &table->rows.items[number])) {
        return error_set(err, STATUS_INVALID,
                         "line %" PRIu64
                         " gives this offer another price on this channel; keep one",
                         reader->lines.items[number]);
    }
    return STATUS_OK;
}

status fixed_table_read(fixed_table *table, error *err)
{
    fixed_reader reader = {.table = table};
    buffer faults = {0};
    size_t faults_found = 0;

    table->ignored_columns = json_object_new_array();
    if (!named_header_find(&reader.header, table->ignored_columns, table->text, columns))
        return error_set(err, STATUS_INVALID,
                         "%s: found no header with an id and a price; start the file with "
                         "channel,source,id,price",
                         table->name);
    reader.csv = (csv_reader){table->text, reader.header.separator, reader.header.end,
                              reader.header.next_line, .pool = &table->pool};
    while (reader.csv.at < table->text.length) {
        uint64_t line = reader.csv.line;
        size_t start = reader.csv.at;

        csv_read_row(&reader.csv);
        reader.suggests = faults_found < MOST_FAULTS_SHOWN;
        if (add_row(&reader, (slice){table->text.data + start, reader.csv.at - start}, line, err) !=
                STATUS_OK &&
            faults_found++ < MOST_FAULTS_SHOWN)
            buffer_printf(&faults, "\n%s:%" PRIu64 ": %s", table->name, line, err->message);
    }
    if (faults_found > 0)
        error_write(err, "nothing was loaded, since %zu %s wrong:%s", faults_found,
                    faults_found == 1 ? "row is" : "rows are", buffer_string(&faults));
    buffer_free(&faults);
    buffer_free(&reader.key);
    free(reader.lines.items);
    free(reader.csv.cells.items);
    return faults_found > 0 ? STATUS_INVALID : STATUS_OK;
}

void fixed_table_free(fixed_table *table)
{
    free(table->rows.items);
    string_table_free(&table->keys);
    json_object_put(table->ignored_columns);
    arena_free(&table->pool);
}

slice fixed_price_key(buffer *out, const fixed_price *row)
{
    buffer_clear(out);
    buffer_append(out, row->channel);
    buffer_append_byte(out, '/');
    buffer_append(out, row->source);
    buffer_append_byte(out, '/');
    buffer_append(out, row->id);
    return buffer_slice(out);
}

bool fixed_prices_agree(const fixed_price *left, const fixed_price *right)
{
    return left->amount == right->amount && left->starts == right->starts &&
           left->ends == right->ends && left->is_discountable == right->is_discountable;
}
