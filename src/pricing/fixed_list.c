#include "pricing/fixed_list.h"

#include "base/string_table.h"
#include "model/stored_values.h"
#include "store/dictionary.h"

#include <stdatomic.h>

enum section {
    CHANNEL_NAMES, /* a hashed dictionary */
    CHANNELS,      /* stored_channel for each name */
    SOURCE_NAMES,  /* a dictionary */
    IDS,           /* a dictionary, by row; rows are by channel, then by the hash of their id */
    ID_HASHES,     /* u64 for each row */
    ROWS,          /* stored_row */
    SECTION_COUNT,
};

const container_kind fixed_list_kind = {"AISLEFIX", 1, SECTION_COUNT, NULL};

typedef struct stored_channel {
    uint32_t first;
    uint32_t count;
    uint64_t currency;
    uint64_t hash;
} stored_channel;

typedef struct stored_row {
    amount amount;
    moment starts;
    moment ends;
    uint32_t source;
    uint32_t channel : 31;
    uint32_t is_discountable : 1;
} stored_row;

struct fixed_list {
    atomic_size_t holders;
    container file;
    dictionary channel_names;
    dictionary source_names;
    dictionary ids;
    const stored_channel *channels;
    const uint64_t *id_hashes;
    const stored_row *rows;
};

typedef struct sorted_row {
    uint64_t id_hash;
    uint32_t channel;
    const fixed_price *given;
} sorted_row;

static int compare_rows(const void *left, const void *right)
{
    const sorted_row *first = left;
    const sorted_row *second = right;

    if (first->channel != second->channel)
        return COMPARE(first->channel, second->channel);
    if (first->id_hash != second->id_hash)
        return COMPARE(first->id_hash, second->id_hash);
    return slice_compare(first->given->source, second->given->source);
}

static slice sorted_id(const void *rows, uint32_t number)
{
    return ((const sorted_row *)rows)[number].given->id;
}

static void write_rows(container_writer *file, const sorted_row *sorted, size_t count,
                       size_t channel_count)
{
    stored_channel *channels = NEW_ARRAY(stored_channel, channel_count);
    stored_row *rows = NEW_ARRAY(stored_row, count);
    uint64_t *hashes = NEW_ARRAY(uint64_t, count);
    string_table sources = {0};

    for (uint32_t i = 0; i < count; i++) {
        const fixed_price *given = sorted[i].given;
        stored_channel *own = &channels[sorted[i].channel];
        const uint64_t said[] = {own->hash,
                                 sorted[i].id_hash,
                                 slice_hash(given->source),
                                 (uint64_t)given->amount,
                                 (uint64_t)given->starts,
                                 (uint64_t)given->ends,
                                 given->is_discountable};

        rows[i] = (stored_row){given->amount,     given->starts,
                               given->ends,       string_table_add(&sources, given->source),
                               sorted[i].channel, given->is_discountable};
        hashes[i] = sorted[i].id_hash;
        *own = (stored_channel){i - own->count, own->count + 1, given->currency,
                                slice_hash((slice){(const char *)said, sizeof said})};
    }
    container_write_section(file, CHANNELS, channels, channel_count * sizeof *channels);
    container_write_section(file, ROWS, rows, count * sizeof *rows);
    container_write_section(file, ID_HASHES, hashes, count * sizeof *hashes);
    dictionary_write(file, IDS, &(dictionary_source){count, sorted_id, .context = sorted});
    dictionary_write(file, SOURCE_NAMES,
                     &(dictionary_source){string_table_count(&sources), string_table_getter,
                                          .context = &sources});
    string_table_free(&sources);
    free(channels);
    free(rows);
    free(hashes);
}

status fixed_list_write(const char *path, const fixed_price *rows, size_t count, error *err)
{
    container_writer *file;
    status result = container_writer_open(&file, path, &fixed_list_kind, err);

    if (result != STATUS_OK)
        return result;

    sorted_row *sorted = NEW_ARRAY(sorted_row, count);
    string_table names = {0};

    for (size_t i = 0; i < count; i++)
        sorted[i] = (sorted_row){slice_hash(rows[i].id), string_table_add(&names, rows[i].channel),
                                 &rows[i]};
    memory_sort(sorted, count, sizeof *sorted, compare_rows);
    write_rows(file, sorted, count, string_table_count(&names));
    dictionary_write(file, CHANNEL_NAMES,
                     &(dictionary_source){string_table_count(&names), string_table_getter, &names,
                                          .hashed = true});
    result = container_writer_finish(file, err);
    container_writer_free(file);
    string_table_free(&names);
    free(sorted);
    return result;
}

static bool rows_fit(const fixed_list *list)
{
    for (size_t i = 0; i < list->channel_names.count; i++) {
        if ((uint64_t)list->channels[i].first + list->channels[i].count > list->ids.count)
            return false;
    }
    for (const stored_row *row = list->rows; row < list->rows + list->ids.count; row++) {
        if (row->channel >= list->channel_names.count || row->source >= list->source_names.count ||
            row->amount == AMOUNT_NONE || !amount_fits(row->amount) || !moment_fits(row->starts) ||
            !moment_fits(row->ends))
            return false;
    }
    return true;
}

/* All of it is checked, since these are prices as they are sold. */
static bool open_sections(fixed_list *list)
{
    const container *file = &list->file;

    for (size_t section = 0; section < SECTION_COUNT; section++) {
        if (!container_section_is_intact(file, section))
            return false;
    }
    if (!dictionary_open(&list->channel_names, container_section(file, CHANNEL_NAMES)) ||
        !dictionary_open(&list->source_names, container_section(file, SOURCE_NAMES)) ||
        !dictionary_open(&list->ids, container_section(file, IDS)))
        return false;
    list->channels =
        container_array(file, CHANNELS, list->channel_names.count, sizeof(stored_channel));
    list->id_hashes = container_array(file, ID_HASHES, list->ids.count, sizeof(uint64_t));
    list->rows = container_array(file, ROWS, list->ids.count, sizeof(stored_row));
    return list->channels != NULL && list->id_hashes != NULL && list->rows != NULL &&
           rows_fit(list);
}

status fixed_list_open(fixed_list **out, const char *path, error *err)
{
    fixed_list *list = NEW(fixed_list);
    status result = container_open(&list->file, path, &fixed_list_kind, err);

    list->holders = 1;
    if (result == STATUS_OK && !open_sections(list))
        result = container_damaged(&list->file, err,
                                   "it fails its checksum; load the fixed prices again");
    if (result != STATUS_OK) {
        fixed_list_release(list);
        list = NULL;
    }
    *out = list;
    return result;
}

fixed_list *fixed_list_retain(fixed_list *list)
{
    if (list != NULL)
        list->holders++;
    return list;
}

void fixed_list_release(fixed_list *list)
{
    if (list == NULL || --list->holders > 0)
        return;
    container_close(&list->file);
    free(list);
}

const char *fixed_list_path(const fixed_list *list)
{
    return list->file.path;
}

size_t fixed_list_count(const fixed_list *list)
{
    return list != NULL ? list->ids.count : 0;
}

fixed_price fixed_list_get(const fixed_list *list, size_t row)
{
    const stored_row *stored = &list->rows[row];

    return (fixed_price){
        .channel = dictionary_get(&list->channel_names, stored->channel),
        .source = dictionary_get(&list->source_names, stored->source),
        .id = dictionary_get(&list->ids, (uint32_t)row),
        .currency = (currency)list->channels[stored->channel].currency,
        .amount = stored->amount,
        .starts = stored->starts,
        .ends = stored->ends,
        .is_discountable = stored->is_discountable,
    };
}

fixed_range fixed_list_range(const fixed_list *list, slice channel_name)
{
    uint32_t number;

    if (list == NULL || !dictionary_find(&number, &list->channel_names, channel_name))
        return (fixed_range){0};

    const stored_channel *stored = &list->channels[number];

    return (fixed_range){stored->first, stored->count, (currency)stored->currency, stored->hash,
                         list->id_hashes + stored->first};
}
