#include "search/judgments.h"

#include "feed/characters.h"
#include "feed/named_columns.h"
#include "feed/reshaper.h"
#include "feed/whole_file.h"
#include "store/catalog.h"

#include <inttypes.h>

enum { LARGEST_FILE_MIB = 256, HIGHEST_RATING = 1000000000 };
enum { COLUMN_QUERY, COLUMN_ID, COLUMN_RATING, COLUMN_SOURCE };

static const named_column columns[] = {
    [COLUMN_QUERY] = {NAMES("query", "querytext", "searchquery", "searchterm", "keyword",
                            "keywords", "search", "term", "q"),
                      true},
    [COLUMN_ID] = {NAMES("docid", "documentid", "productid", "offerid", "itemid", "productuid",
                         "id", "sku", "doc", "document"),
                   true},
    [COLUMN_RATING] = {NAMES("finalrating", "rating", "grade", "relevance", "judgment", "judgement",
                             "label", "gain", "score", "rel"),
                       true},
    [COLUMN_SOURCE] = {NAMES("source"), false},
    {0},
};

typedef struct row_reader {
    judgments *table;
    named_header header;
    csv_reader csv;
    slice usual_source;
    buffer text;
} row_reader;

static status read_rating(double *out, slice typed, buffer *text, error *err)
{
    char *end;

    buffer_clear(text);
    for (size_t i = 0; i < typed.length; i++)
        buffer_append_byte(text, (char)(typed.data[i] == ',' ? '.' : typed.data[i]));
    *out = strtod(buffer_string(text), &end);
    if (*end != '\0' || strspn(text->data, "0123456789.eE+-") < text->length ||
        !(*out >= 0 && *out <= HIGHEST_RATING))
        return error_set(err, STATUS_INVALID,
                         "the rating \"%.*s\" is no number from 0 up; write 0 for a wrong hit, and "
                         "more for a better one",
                         SLICE_ARGUMENTS(slice_excerpt(typed)));
    return STATUS_OK;
}

static status read_offer(uint32_t *out, row_reader *reader, error *err)
{
    slice id = without_formula_guard(named_cell(&reader->csv, &reader->header, COLUMN_ID));
    slice source = named_cell(&reader->csv, &reader->header, COLUMN_SOURCE);
    buffer *name = &reader->text;

    if (id.length == 0)
        return error_set(err, STATUS_INVALID, "the id is missing; give the row one");
    source = source.length > 0 ? source : reader->usual_source;
    buffer_clear(name);
    for (size_t i = 0; i < source.length; i++)
        buffer_append_byte(name, ascii_lower(source.data[i]));
    if (source.length > 0 && name_check("source", buffer_slice(name), err) != STATUS_OK)
        return STATUS_INVALID;
    buffer_append_byte(name, '/');
    buffer_append(name, id);
    *out = string_table_add(&reader->table->offers, buffer_slice(name));
    return STATUS_OK;
}

static status read_row(row_reader *reader, uint64_t line, error *err)
{
    slice query = named_cell(&reader->csv, &reader->header, COLUMN_QUERY);
    slice rating = named_cell(&reader->csv, &reader->header, COLUMN_RATING);
    judgment row = {.line = line};
    status result = named_row_check_width(&reader->csv, &reader->header, err);

    if (result != STATUS_OK)
        return result;
    if (rating.length == 0) {
        reader->table->unrated++;
        return STATUS_OK;
    }
    if (query.length == 0)
        return error_set(err, STATUS_INVALID,
                         "the query is missing; repeat it in each row, or write * for no words");
    if ((result = read_rating(&row.rating, rating, &reader->text, err)) != STATUS_OK ||
        (result = read_offer(&row.offer, reader, err)) != STATUS_OK)
        return result;
    buffer_clear(&reader->text);
    characters_collapse_spaces(&reader->text, query);
    row.query = string_table_add(&reader->table->queries, buffer_slice(&reader->text));
    VECTOR_PUSH(&reader->table->rows, row);
    return STATUS_OK;
}

static int compare_rows(const void *left_item, const void *right_item)
{
    const judgment *left = left_item;
    const judgment *right = right_item;

    if (left->query != right->query)
        return COMPARE(left->query, right->query);
    if (left->offer != right->offer)
        return COMPARE(left->offer, right->offer);
    return COMPARE(right->line, left->line);
}

static void keep_latest(judgments *self)
{
    judgment *rows = self->rows.items;
    size_t kept = 0;

    memory_sort(rows, self->rows.count, sizeof *rows, compare_rows);
    for (size_t i = 0; i < self->rows.count; i++) {
        if (kept == 0 || rows[kept - 1].query != rows[i].query ||
            rows[kept - 1].offer != rows[i].offer)
            rows[kept++] = rows[i];
    }
    self->replaced = self->rows.count - kept;
    self->rows.count = kept;
}

static status read_rows(row_reader *reader, const char *path, slice text, error *err)
{
    arena pool = {0};
    csv_reader *csv = &reader->csv;
    status result = STATUS_OK;

    *csv = (csv_reader){text, reader->header.separator, reader->header.end,
                        reader->header.next_line, .pool = &pool};
    while (result == STATUS_OK && csv->at < text.length) {
        uint64_t line = csv->line;
        slice written = slice_after(text, csv->at);

        csv_read_row(csv);
        if (!named_row_is_blank(csv, written) &&
            (result = read_row(reader, line, err)) != STATUS_OK)
            error_prefix(err, "%s:%" PRIu64 ": ", path, line);
        arena_reset(&pool);
    }
    free(csv->cells.items);
    csv->pool = NULL;
    arena_free(&pool);
    return result;
}

status judgments_read(judgments *out, const char *path, const char *encoding, slice source,
                      error *err)
{
    row_reader reader = {out, .usual_source = source};
    buffer text = {0};
    status result = whole_file_read(&text, path, encoding, LARGEST_FILE_MIB, err);

    *out = (judgments){0};
    if (result == STATUS_OK &&
        !named_header_find(&reader.header, NULL, buffer_slice(&text), columns))
        result = error_set(err, STATUS_INVALID,
                           "found no header with a query, an id and a rating; start the file with "
                           "query,id,rating");
    if (result != STATUS_OK)
        error_prefix(err, "%s: ", path);
    else
        result = read_rows(&reader, path, buffer_slice(&text), err);
    if (result == STATUS_OK && out->rows.count == 0)
        result = error_set(err, STATUS_INVALID, "%s: no row has a rating; add some", path);
    keep_latest(out);
    buffer_free(&text);
    buffer_free(&reader.text);
    return result;
}

void judgments_free(judgments *self)
{
    string_table_free(&self->queries);
    string_table_free(&self->offers);
    free(self->rows.items);
}

offer_name judgments_offer(const judgments *self, size_t number)
{
    offer_name name = {.id = string_table_get(&self->offers, number)};

    slice_split(&name.source, &name.id, '/');
    return name;
}
