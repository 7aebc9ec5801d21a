#include "cli/sample_feed.h"

#include "base/json_writer.h"

#define COMMON_COLUMNS                                                                             \
    "id item_group_id title description brand product_type price sale_price availability stock "   \
    "gtin mpn link image_link popularity color size stock_by_location related"

void sample_row_add(sample_row *row, const char *name, slice value)
{
    ASSERT(row->count < SAMPLE_MAX_CELLS);
    row->cells[row->count].name = name;
    row->cells[row->count].value = value;
    row->count += value.length > 0;
}

slice sample_row_get(const sample_row *row, slice name)
{
    for (size_t i = 0; i < row->count; i++) {
        if (slice_is(name, row->cells[i].name))
            return row->cells[i].value;
    }
    return SLICE("");
}

static void add_trait_columns(string_table *columns, const sample_department *department)
{
    for (size_t i = 0; i < department->kind_count; i++) {
        const sample_trait *traits = department->kinds[i].traits;

        for (size_t at = 0; at < SAMPLE_MAX_TRAITS && traits[at].name != NULL; at++)
            string_table_add(columns, slice_of(traits[at].name));
    }
}

static void choose_columns(sample_feed *feed)
{
    for (slice name, rest = SLICE(COMMON_COLUMNS); slice_split(&name, &rest, ' ');)
        string_table_add(&feed->columns, name);
    for (size_t i = 0; sample_departments[i] != NULL; i++) {
        if ((sample_departments[i]->merchants & SOLD_BY(feed->merchant)) != 0)
            add_trait_columns(&feed->columns, sample_departments[i]);
    }
}

static void write_cell(buffer *out, slice value, char separator)
{
    if (memchr(value.data, separator, value.length) == NULL &&
        memchr(value.data, '"', value.length) == NULL) {
        buffer_append(out, value);
        return;
    }
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < value.length; i++) {
        if (value.data[i] == '"')
            buffer_append_byte(out, '"');
        buffer_append_byte(out, value.data[i]);
    }
    buffer_append_byte(out, '"');
}

/* Without a row, the header. */
static void write_table_line(sample_feed *feed, const sample_row *row)
{
    char separator = sample_merchants[feed->merchant].format == SAMPLE_TSV ? '\t' : ',';

    for (size_t i = 0; i < string_table_count(&feed->columns); i++) {
        slice name = string_table_get(&feed->columns, i);

        if (i > 0)
            buffer_append_byte(&feed->text, separator);
        write_cell(&feed->text, row != NULL ? sample_row_get(row, name) : name, separator);
    }
    buffer_append_byte(&feed->text, '\n');
}

static void begin_table(sample_feed *feed)
{
    choose_columns(feed);
    write_table_line(feed, NULL);
}

static void write_json_line(sample_feed *feed, const sample_row *row)
{
    json_write_open(&feed->text, '{');
    for (size_t i = 0; i < row->count; i++) {
        json_write_key(&feed->text, slice_of(row->cells[i].name));
        json_write_string(&feed->text, row->cells[i].value);
    }
    buffer_append_string(&feed->text, "}\n");
}

static void begin_rss(sample_feed *feed)
{
    const char *name = sample_merchants[feed->merchant].name;

    buffer_printf(&feed->text,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<rss version=\"2.0\" xmlns:g=\"http://base.google.com/ns/1.0\">\n"
                  "<channel>\n"
                  "  <title>%s</title>\n"
                  "  <link>https://%s.example/</link>\n"
                  "  <description>A sample feed</description>\n",
                  name, name);
}

static void write_xml_text(buffer *out, slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '&')
            buffer_append_string(out, "&amp;");
        else if (text.data[i] == '<')
            buffer_append_string(out, "&lt;");
        else if (text.data[i] == '>')
            buffer_append_string(out, "&gt;");
        else
            buffer_append_byte(out, text.data[i]);
    }
}

static void write_rss_item(sample_feed *feed, const sample_row *row)
{
    buffer_append_string(&feed->text, "  <item>\n");
    for (size_t i = 0; i < row->count; i++) {
        buffer_printf(&feed->text, "    <g:%s>", row->cells[i].name);
        write_xml_text(&feed->text, row->cells[i].value);
        buffer_printf(&feed->text, "</g:%s>\n", row->cells[i].name);
    }
    buffer_append_string(&feed->text, "  </item>\n");
}

typedef struct feed_style {
    const char *extension;
    void (*begin)(sample_feed *feed);
    void (*write)(sample_feed *feed, const sample_row *row);
    const char *ending;
} feed_style;

static const feed_style styles[] = {
    [SAMPLE_CSV] = {"csv", begin_table, write_table_line, ""},
    [SAMPLE_TSV] = {"tsv", begin_table, write_table_line, ""},
    [SAMPLE_JSON_LINES] = {"jsonl", NULL, write_json_line, ""},
    [SAMPLE_RSS] = {"xml", begin_rss, write_rss_item, "</channel>\n</rss>\n"},
};

status sample_feed_write(sample_feed *feed, const sample_row *row, error *err)
{
    const sample_merchant *merchant = &sample_merchants[feed->merchant];
    const feed_style *style = &styles[merchant->format];

    buffer_clear(&feed->text);
    if (feed->path == NULL) {
        feed->path = string_format("%s/%s.%s", feed->folder, merchant->name, style->extension);
        if ((feed->file = fopen(feed->path, "we")) == NULL)
            return error_system(err, "cannot create %s", feed->path);
        if (style->begin != NULL)
            style->begin(feed);
    }
    style->write(feed, row);
    if (fwrite(feed->text.data, feed->text.length, 1, feed->file) != 1)
        return error_system(err, "cannot write %s", feed->path);
    return STATUS_OK;
}

status sample_feed_finish(sample_feed *feed, error *err)
{
    const char *ending = styles[sample_merchants[feed->merchant].format].ending;

    if (feed->file != NULL && (fputs(ending, feed->file) == EOF || fflush(feed->file) == EOF))
        return error_system(err, "cannot write %s", feed->path);
    return STATUS_OK;
}

void sample_feed_free(sample_feed *feed)
{
    if (feed->file != NULL)
        fclose(feed->file);
    free(feed->path);
    string_table_free(&feed->columns);
    buffer_free(&feed->text);
}
