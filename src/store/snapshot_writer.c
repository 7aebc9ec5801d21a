#include "store/snapshot_writer.h"

#include "base/arena.h"
#include "store/dictionary.h"
#include "store/snapshot_batch.h"
#include "store/snapshot_format.h"

#include <pthread.h>

enum { MOST_RECORDS = 1000000000 };

/* The entries of one batch. */
typedef struct entry_run {
    uint64_t sequence;
    size_t first;
    size_t count;
} entry_run;

struct snapshot_writer {
    pthread_mutex_t mutex;
    container_writer *file;
    bool started; /* the first batch decides whether there is a zstd dictionary */
    buffer trained_bytes;
    VECTOR(uint64_t) block_offsets;
    VECTOR(staged_entry) entries;
    VECTOR(entry_run) runs;
    arena ids;
    uint64_t id_bytes;
    uint32_t *kept; /* the entries that remain, in order of id */
    size_t kept_count;
    size_t spare_count; /* these follow in `kept` */
};

status snapshot_writer_open(snapshot_writer **out, const char *path, error *err)
{
    container_writer *file;
    status result = container_writer_open(&file, path, SNAPSHOT_KIND, err);

    *out = NULL;
    if (result != STATUS_OK)
        return result;
    *out = NEW(snapshot_writer);
    (*out)->file = file;
    pthread_mutex_init(&(*out)->mutex, NULL);
    VECTOR_PUSH(&(*out)->block_offsets, 0);
    container_begin_section(file, SNAPSHOT_BLOCKS);
    return STATUS_OK;
}

static status store_batch(snapshot_writer *writer, const snapshot_batch *batch, uint64_t sequence,
                          error *err)
{
    uint64_t offset = container_written(writer->file);
    uint32_t first_block = (uint32_t)writer->block_offsets.count - 1;
    const char *id = arena_copy(&writer->ids, buffer_slice(&batch->ids)).data;

    writer->id_bytes += batch->ids.length;
    if (writer->id_bytes > DICTIONARY_MAX_BYTES ||
        writer->entries.count + batch->entries.count > MOST_RECORDS)
        return error_set(err, STATUS_TOO_LARGE,
                         "one source holds at most %d offers and 4 GiB of ids; split the feed into "
                         "several sources",
                         MOST_RECORDS);
    VECTOR_PUSH(&writer->runs, (entry_run){sequence, writer->entries.count, batch->entries.count});
    for (size_t i = 0; i < batch->entries.count; i++) {
        staged_entry entry = batch->entries.items[i];

        entry.stored.block += first_block;
        entry.id = id;
        id += entry.id_length;
        VECTOR_PUSH(&writer->entries, entry);
    }
    for (size_t i = 0; i < batch->packed_ends.count; i++)
        VECTOR_PUSH(&writer->block_offsets, offset + batch->packed_ends.items[i]);
    container_write(writer->file, batch->packed.data, batch->packed.length);
    return container_writer_check(writer->file, err);
}

status snapshot_writer_append(snapshot_writer *writer, snapshot_batch *batch, uint64_t sequence,
                              error *err)
{
    if (batch->entries.count == 0)
        return STATUS_OK;
    snapshot_batch_seal(batch);

    pthread_mutex_lock(&writer->mutex);
    if (!writer->started)
        snapshot_batch_train(&writer->trained_bytes, batch);
    writer->started = true;
    pthread_mutex_unlock(&writer->mutex);

    snapshot_batch_pack(batch, buffer_slice(&writer->trained_bytes));

    pthread_mutex_lock(&writer->mutex);
    status result = store_batch(writer, batch, sequence, err);
    pthread_mutex_unlock(&writer->mutex);

    snapshot_batch_clear(batch);
    return result;
}

static slice id_of_entry(const void *context, uint32_t number)
{
    const staged_entry *entry = &((const snapshot_writer *)context)->entries.items[number];

    return (slice){entry->id, entry->id_length};
}

/* Until the ids are sorted, `kept` holds every entry in feed order. */
static slice id_in_feed_order(const void *context, uint32_t position)
{
    return id_of_entry(context, ((const snapshot_writer *)context)->kept[position]);
}

static int compare_runs(const void *left, const void *right)
{
    const entry_run *first = left;
    const entry_run *second = right;
    int order = COMPARE(first->sequence, second->sequence);

    return order != 0 ? order : COMPARE(first->first, second->first);
}

/* By id, and entries with one id in feed order. The caller frees the result. */
static uint32_t *sort_entries(snapshot_writer *writer)
{
    size_t count = 0;

    writer->kept = NEW_ARRAY(uint32_t, writer->entries.count);
    memory_sort(writer->runs.items, writer->runs.count, sizeof(entry_run), compare_runs);
    for (size_t run = 0; run < writer->runs.count; run++) {
        for (size_t i = 0; i < writer->runs.items[run].count; i++)
            writer->kept[count++] = (uint32_t)(writer->runs.items[run].first + i);
    }

    uint32_t *sorted = string_sort(count, id_in_feed_order, writer);

    for (size_t i = 0; i < count; i++)
        sorted[i] = writer->kept[sorted[i]];
    return sorted;
}

size_t snapshot_writer_settle(snapshot_writer *writer, snapshot_duplicate_visitor visit,
                              void *context)
{
    const staged_entry *entries = writer->entries.items;
    uint32_t *sorted = sort_entries(writer);

    while (writer->spare_count < writer->entries.count &&
           entries[sorted[writer->spare_count]].id_length == 0)
        writer->spare_count++;
    for (size_t i = writer->spare_count; i < writer->entries.count; i++) {
        slice id = id_of_entry(writer, sorted[i]);

        if (i + 1 == writer->entries.count || !slice_equals(id, id_of_entry(writer, sorted[i + 1])))
            writer->kept[writer->kept_count++] = sorted[i];
        else if (visit != NULL)
            visit(context, id, entries[sorted[i]].place, entries[sorted[i + 1]].place);
    }
    for (size_t i = 0; i < writer->spare_count; i++)
        writer->kept[writer->kept_count + i] = sorted[i];
    free(sorted);
    return writer->kept_count;
}

static void write_entries(snapshot_writer *writer)
{
    snapshot_entry pending[KIB];
    size_t total = writer->kept_count + writer->spare_count;
    size_t count = 0;

    container_begin_section(writer->file, SNAPSHOT_ENTRIES);
    for (size_t i = 0; i < total; i++) {
        pending[count++] = writer->entries.items[writer->kept[i]].stored;
        if (count == COUNT_OF(pending) || i + 1 == total) {
            container_write(writer->file, pending, count * sizeof *pending);
            count = 0;
        }
    }
}

static slice name_by_number(const void *names, uint32_t number)
{
    return ((const slice *)names)[number];
}

static void write_text(snapshot_writer *writer, size_t section, slice text)
{
    container_write_section(writer->file, section, text.data, text.length);
}

status snapshot_writer_finish(snapshot_writer *writer, const snapshot_labels *labels, error *err)
{
    dictionary_source ids = {writer->kept_count, id_of_entry, writer, writer->kept, true};
    dictionary_source names = {labels->names.count, name_by_number, labels->names.items, NULL,
                               false};

    ASSERT(writer->kept != NULL);
    container_write_section(writer->file, SNAPSHOT_BLOCK_OFFSETS, writer->block_offsets.items,
                            writer->block_offsets.count * sizeof(uint64_t));
    write_entries(writer);
    dictionary_write(writer->file, SNAPSHOT_IDS, &ids);
    dictionary_write(writer->file, SNAPSHOT_NAMES, &names);
    write_text(writer, SNAPSHOT_NOTES, labels->notes);
    write_text(writer, SNAPSHOT_ZSTD_DICTIONARY, buffer_slice(&writer->trained_bytes));
    write_text(writer, SNAPSHOT_SOURCE, labels->source);
    write_text(writer, SNAPSHOT_GROUPING, labels->grouping);
    write_text(writer, SNAPSHOT_RECIPE, labels->recipe);
    return container_writer_finish(writer->file, err);
}

void snapshot_writer_free(snapshot_writer *writer)
{
    if (writer == NULL)
        return;
    container_writer_free(writer->file);
    pthread_mutex_destroy(&writer->mutex);
    buffer_free(&writer->trained_bytes);
    free(writer->block_offsets.items);
    free(writer->entries.items);
    free(writer->runs.items);
    arena_free(&writer->ids);
    free(writer->kept);
    free(writer);
}
