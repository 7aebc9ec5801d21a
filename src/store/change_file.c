#include "store/change_file.h"

#include "base/prefetch.h"
#include "model/offer_bytes.h"
#include "model/shelf.h"
#include "store/snapshot_writer.h"

enum { BATCH_BYTES = 2 * MIB };

struct change_file_writer {
    snapshot_writer *file;
    snapshot_batch *batch;
    size_t batch_bytes;
    uint64_t batch_count;
    const product_grouping *grouping;
    buffer offsets;
    buffer states;
    buffer scratch;
    arena lists;
};

status change_file_open(snapshot **out, const char *path, error *err)
{
    status result = snapshot_open(out, path, err);

    if (result != STATUS_OK ||
        snapshot_labels_of(*out)->notes.length >= (snapshot_count(*out) + 1) * sizeof(uint64_t))
        return result;
    snapshot_close(*out);
    *out = NULL;
    return error_set(err, STATUS_CORRUPT, "%s is damaged: it lacks the states of its changes",
                     path);
}

change_state change_file_state(const snapshot *file, uint32_t entry)
{
    slice notes = snapshot_labels_of(file)->notes;
    const uint64_t *offsets = (const uint64_t *)notes.data;
    slice states = slice_after(notes, (snapshot_count(file) + 1) * sizeof *offsets);
    change_state state;

    return change_state_unpack(&state,
                               slice_after(slice_first(states, offsets[entry + 1]), offsets[entry]))
               ? state
               : CHANGE_STATE_NONE;
}

void change_file_prefetch(const snapshot *file, uint64_t hash, int step)
{
    slice notes = snapshot_labels_of(file)->notes;
    const uint64_t *offsets = (const uint64_t *)notes.data;
    slice states = slice_after(notes, (snapshot_count(file) + 1) * sizeof *offsets);
    uint32_t entry;

    if (snapshot_prefetch_id(&entry, file, hash, step))
        prefetch(step == 1 ? (const void *)&offsets[entry]
                           : slice_after(states, offsets[entry]).data);
}

status change_file_body(slice *out, snapshot_reader *reader, const snapshot *file, uint32_t entry,
                        error *err)
{
    record stored;
    status result = snapshot_read(&stored, reader, file, entry, err);

    *out = result == STATUS_OK && stored.count > 0 ? stored.fields[0].value : SLICE("");
    return result;
}

static void add_offset(change_file_writer *writer)
{
    uint64_t offset = writer->states.length;

    buffer_append_bytes(&writer->offsets, &offset, sizeof offset);
}

status change_file_writer_open(change_file_writer **out, const char *path,
                               const product_grouping *grouping, error *err)
{
    snapshot_writer *file;
    status result = snapshot_writer_open(&file, path, err);

    *out = NULL;
    if (result != STATUS_OK)
        return result;
    *out = NEW(change_file_writer);
    **out = (change_file_writer){file, snapshot_batch_new(), .grouping = grouping};
    add_offset(*out);
    return STATUS_OK;
}

void change_file_writer_free(change_file_writer *writer)
{
    if (writer == NULL)
        return;
    snapshot_writer_free(writer->file);
    snapshot_batch_free(writer->batch);
    buffer_free(&writer->offsets);
    buffer_free(&writer->states);
    buffer_free(&writer->scratch);
    arena_free(&writer->lists);
    free(writer);
}

static status write_batch(change_file_writer *writer, error *err)
{
    writer->batch_bytes = 0;
    return snapshot_writer_append(writer->file, writer->batch, writer->batch_count++, err);
}

status change_file_writer_add(change_file_writer *writer, slice key, const change_state *state,
                              slice body, error *err)
{
    snapshot_digest digest = {.id = key};
    offer item;

    if (body.length > 0) {
        arena_reset(&writer->lists);
        if (!offer_unpack(&item, body, &writer->lists))
            return error_set(err, STATUS_CORRUPT, "a stored live change is damaged");
        change_key_read(&item.source, &item.id, key);
        digest.hash = offer_hash(&item, &writer->scratch);
        digest.product = product_key_of(&item, writer->grouping, &writer->scratch).high;
        digest.shelf = offer_shelf(&item);
    }
    snapshot_batch_add(writer->batch, &(record){&(record_field){0, body}, body.length > 0},
                       &digest);
    change_state_pack(&writer->states, state);
    add_offset(writer);
    writer->batch_bytes += key.length + body.length;
    return writer->batch_bytes >= BATCH_BYTES ? write_batch(writer, err) : STATUS_OK;
}

status change_file_writer_finish(change_file_writer *writer, error *err)
{
    status result = writer->batch_bytes > 0 ? write_batch(writer, err) : STATUS_OK;

    if (result != STATUS_OK)
        return result;
    snapshot_writer_settle(writer->file, NULL, NULL);
    buffer_append(&writer->offsets, buffer_slice(&writer->states));
    return snapshot_writer_finish(writer->file,
                                  &(snapshot_labels){.grouping = writer->grouping->text,
                                                     .notes = buffer_slice(&writer->offsets),
                                                     .names = {&SLICE("offer"), 1}},
                                  err);
}
