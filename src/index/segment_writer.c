#include "index/segment_writer.h"

#include "index/store_stock.h"
#include "index/term_writer.h"
#include "index/value_writer.h"
#include "model/popularity.h"
#include "query/text_query.h"

enum { MOST_BYTES = 256 * MIB };

struct segment_writer {
    const product_grouping *grouping;
    term_writer *terms;
    value_writer *values;
    store_stock_writer stores;
    buffer sections[SEGMENT_SECTION_COUNT]; /* those that are plain arrays */
    segment_summary summary;
    product_key product; /* of the latest offer */
    bool has_popularity;
    bool has_sales;
    bool has_sale_dates;
    buffer scratch;
};

#define APPEND(writer, section, value)                                                             \
    buffer_append_bytes(&(writer)->sections[section], &(value), sizeof(value))

segment_writer *segment_writer_new(term_reader *reader, const product_grouping *grouping)
{
    segment_writer *writer = NEW(segment_writer);

    writer->grouping = grouping;
    writer->terms = term_writer_new(reader);
    writer->values = value_writer_new();
    return writer;
}

void segment_writer_free(segment_writer *writer)
{
    if (writer == NULL)
        return;
    term_writer_free(writer->terms);
    value_writer_free(writer->values);
    store_stock_writer_free(&writer->stores);
    for (size_t i = 0; i < SEGMENT_SECTION_COUNT; i++)
        buffer_free(&writer->sections[i]);
    buffer_free(&writer->scratch);
    free(writer);
}

void segment_writer_note_displaced(segment_writer *writer, double share)
{
    writer->summary.displaced_offers = (uint32_t)(share * writer->summary.offer_count);
}

bool segment_writer_is_full(const segment_writer *writer)
{
    return writer->summary.offer_count == SEGMENT_MAX_OFFERS ||
           term_writer_bytes(writer->terms) + value_writer_bytes(writer->values) +
                   writer->stores.bytes >=
               MOST_BYTES;
}

static void add_run_start(segment_writer *writer)
{
    uint16_t start = (uint16_t)writer->summary.offer_count;

    APPEND(writer, SEGMENT_RUN_STARTS, start);
}

void segment_writer_add(segment_writer *writer, const offer *item, uint64_t hash)
{
    product_key product = product_key_of(item, writer->grouping, &writer->scratch);
    bool starts_run =
        writer->summary.run_count == 0 || !product_key_equals(product, writer->product);

    ASSERT(writer->summary.offer_count < SEGMENT_MAX_OFFERS);
    if (starts_run) {
        add_run_start(writer);
        APPEND(writer, SEGMENT_RUN_KEYS, product);
        writer->product = product;
        writer->summary.run_count++;
    }

    uint16_t run = (uint16_t)(writer->summary.run_count - 1);
    float popularity = popularity_share(popularity_number(item->popularity));

    APPEND(writer, SEGMENT_RUN_OF, run);
    if (writer->summary.offer_count % WORD_BITS == 0)
        APPEND(writer, SEGMENT_FIRST_RUNS, run);
    APPEND(writer, SEGMENT_POPULARITY, popularity);
    APPEND(writer, SEGMENT_HASHES, hash);
    APPEND(writer, SEGMENT_PRICES, item->price);
    APPEND(writer, SEGMENT_CURRENCIES, item->currency);
    APPEND(writer, SEGMENT_SALE_PRICES, item->sale_price);
    APPEND(writer, SEGMENT_SALE_STARTS, item->sale_starts);
    APPEND(writer, SEGMENT_SALE_ENDS, item->sale_ends);
    writer->has_popularity |= popularity > 0;
    writer->has_sales |= item->sale_price != AMOUNT_NONE;
    writer->has_sale_dates |= item->sale_starts != MOMENT_NONE || item->sale_ends != MOMENT_NONE;
    term_writer_add(writer->terms, item, starts_run);
    value_writer_add(writer->values, item);
    store_stock_add(&writer->stores, writer->summary.offer_count, item->locations);
    writer->summary.offer_count++;
}

static int compare_runs(const void *left, const void *right, void *context)
{
    const product_key *keys = context;

    return product_key_compare(keys[*(const uint16_t *)left], keys[*(const uint16_t *)right]);
}

static void add_run_ends(segment_writer *writer)
{
    const uint16_t *starts = (const uint16_t *)writer->sections[SEGMENT_RUN_STARTS].data;
    uint64_t ends[SEGMENT_MAX_WORDS] = {0};

    for (size_t run = 1; run <= writer->summary.run_count; run++)
        bitset_add(ends, starts[run] - 1U);
    buffer_append_bytes(&writer->sections[SEGMENT_RUN_ENDS], ends,
                        bitset_words(writer->summary.offer_count) * sizeof *ends);
}

static void complete_arrays(segment_writer *writer)
{
    buffer *sections = writer->sections;

    add_run_start(writer);
    add_run_ends(writer);
    for (uint32_t i = 0; i < writer->summary.run_count; i++) {
        uint16_t run = (uint16_t)i;

        APPEND(writer, SEGMENT_RUNS_BY_KEY, run);
    }
    qsort_r(sections[SEGMENT_RUNS_BY_KEY].data, writer->summary.run_count, sizeof(uint16_t),
            compare_runs, sections[SEGMENT_RUN_KEYS].data);
    if (!writer->has_popularity)
        buffer_clear(&sections[SEGMENT_POPULARITY]);
    if (!writer->has_sales)
        buffer_clear(&sections[SEGMENT_SALE_PRICES]);
    if (!writer->has_sale_dates) {
        buffer_clear(&sections[SEGMENT_SALE_STARTS]);
        buffer_clear(&sections[SEGMENT_SALE_ENDS]);
    }
}

status segment_writer_finish(segment **out, segment_writer *writer, const char *path, error *err)
{
    container_writer *file;
    status result = container_writer_open(&file, path, SEGMENT_KIND, err);

    *out = NULL;
    if (result != STATUS_OK)
        return result;
    complete_arrays(writer);
    for (size_t i = 0; i < SEGMENT_SECTION_COUNT; i++) {
        if (writer->sections[i].length > 0)
            container_write_section(file, i, writer->sections[i].data, writer->sections[i].length);
    }
    term_writer_finish(writer->terms, &writer->summary, file);
    container_write_section(file, SEGMENT_SUMMARY, &writer->summary, sizeof writer->summary);
    value_writer_finish(writer->values, file);
    store_stock_write(&writer->stores, file, writer->summary.offer_count);
    if ((result = container_writer_finish(file, err)) == STATUS_OK)
        result = path != NULL ? segment_open_written(out, path, err) : segment_take(out, file, err);
    container_writer_free(file);
    return result;
}
