#include "sync/topic_changes.h"

#include "base/utf8_text.h"
#include "sync/live_open.h"
#include "sync/topic_gaps.h"
#include "sync/topic_letter.h"

#include <inttypes.h>

/* One to delete the id that the row had, and one to put it. */
enum { VERSIONS_PER_ROW = 2 };

void topic_changes_start(topic_changes *out, live_run *run)
{
    *out = (topic_changes){.run = run};
    topic_position_read(&out->position, live_run_checkpoint(run));
}

void topic_changes_free(topic_changes *self)
{
    topic_position_free(&self->position);
    string_table_free(&self->gathered_ids);
    buffer_free(&self->id);
}

/* Gives STATUS_SYSTEM for any failure, so that none is taken for a fault of the message. */
static status commit(topic_changes *self, json_object *checkpoint, error *err)
{
    string_table_clear(&self->gathered_ids);
    return live_run_commit(self->run, checkpoint, err) == STATUS_OK ? STATUS_OK : STATUS_SYSTEM;
}

status topic_changes_commit(topic_changes *self, error *err)
{
    json_object *checkpoint = topic_position_write(&self->position);
    status result = commit(self, checkpoint, err);

    json_object_put(checkpoint);
    return result;
}

/* Of a row or a key, which may hold little else. It is empty if there is none, and is valid until
 * the next call. */
static slice read_id(topic_changes *self, json_object *value)
{
    offer item = OFFER_EMPTY;
    bool is_kept;
    error unused;

    if (json_object_is_type(value, json_type_object))
        (void)live_run_read_json(&item, &is_kept, self->run, value, &unused);
    else if (utf8_is_text(json_slice(value)))
        item.id = slice_trim(json_slice(value));
    buffer_clear(&self->id);
    buffer_append(&self->id, item.id);
    return buffer_slice(&self->id);
}

static void delete_offer(topic_changes *self, slice id, int64_t version)
{
    string_table_add(&self->gathered_ids, id);
    live_run_delete(self->run, id, version);
}

/* The key is asked first: an old row has zeros in place of the columns that were not logged. */
static status delete_row(topic_changes *self, json_object *key, json_object *before,
                         int64_t version, error *err)
{
    bool has_columns = json_object_is_type(key, json_type_object);
    slice id = read_id(self, has_columns ? key : before);

    if (id.length == 0)
        id = read_id(self, has_columns ? before : key);
    if (id.length == 0)
        return error_set(err, STATUS_INVALID,
                         "the delete does not say which offer; key the messages by the offer's id, "
                         "or in PostgreSQL run ALTER TABLE ... REPLICA IDENTITY FULL");
    delete_offer(self, id, version);
    return STATUS_OK;
}

static status put_row(topic_changes *self, json_object *row, int64_t version, error *err)
{
    offer item;
    bool is_kept;
    status result = live_run_read_json(&item, &is_kept, self->run, row, err);

    if (result != STATUS_OK)
        return result;
    string_table_add(&self->gathered_ids, item.id);
    if (is_kept)
        live_run_put(self->run, &item, version);
    else if (item.id.length > 0)
        live_run_delete(self->run, item.id, version);
    return STATUS_OK;
}

static status put_with_gaps(topic_changes *self, json_object *row, int64_t version, error *err)
{
    slice id = read_id(self, row);
    uint32_t unused;

    if (string_table_find(&unused, &self->gathered_ids, id) && commit(self, NULL, err) != STATUS_OK)
        return STATUS_SYSTEM;
    string_table_add(&self->gathered_ids, id);
    return topic_row_put_with_gaps(self->run, row, version, err);
}

static void delete_former_id(topic_changes *self, row_change row, int64_t version)
{
    buffer former = {0};

    buffer_append(&former, read_id(self, row.before));
    if (former.length > 0 && !slice_equals(read_id(self, row.after), buffer_slice(&former)))
        delete_offer(self, buffer_slice(&former), version);
    buffer_free(&former);
}

/* An offer that names no id has the message's key. */
static bool take_id_from_key(topic_changes *self, json_object *row, const topic_message *message)
{
    if (message->rows.count > 1 || read_id(self, row).length > 0 ||
        read_id(self, message->key).length == 0)
        return false;
    json_set_slice(row, "id", buffer_slice(&self->id));
    return true;
}

static status change_row(topic_changes *self, const topic_message *message, row_change row,
                         int64_t version, error *err)
{
    if (row.after == NULL)
        return delete_row(self, message->rows.count == 1 ? message->key : NULL, row.before, version,
                          err);
    if (row.before != NULL)
        delete_former_id(self, row, version);
    if (topic_row_first_gap(row.after) != NULL)
        return put_with_gaps(self, row.after, version + 1, err);

    status result = put_row(self, row.after, version + 1, err);

    if (result == STATUS_INVALID && take_id_from_key(self, row.after, message))
        result = put_row(self, row.after, version + 1, err);
    return result;
}

/* One bad row does not keep the others out. */
static status change_rows(topic_changes *self, const topic_message *message, int64_t version,
                          error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; i < message->rows.count; i++, version += VERSIONS_PER_ROW) {
        error fault;
        status outcome = change_row(self, message, message->rows.items[i], version, &fault);

        if (outcome != STATUS_OK && outcome != STATUS_INVALID)
            return error_copy(err, outcome, &fault);
        if (outcome == STATUS_OK || result != STATUS_OK)
            continue;
        result = error_set(err, STATUS_INVALID, "%s", fault.message);
        if (message->rows.count > 1)
            error_prefix(err, "row %zu: ", i + 1);
    }
    return result;
}

static status note_id(void *ids, const offer *item, error *err)
{
    (void)err;
    string_table_add(ids, item->id);
    return STATUS_OK;
}

static status list_ids(string_table *out, live_run *run, error *err)
{
    offer_reader *reader = offer_reader_new();
    view *current;
    status result = live_run_view(&current, run, err);

    if (result == STATUS_OK && current != NULL)
        result = view_walk(current, slice_of(live_run_source(run)), reader, note_id, out, err);
    offer_reader_free(reader);
    view_release(current);
    return result;
}

/* An offer that a later message of another partition has put has a higher version, and stays. */
static status truncate_source(topic_changes *self, int64_t version, error *err)
{
    string_table ids = {0};
    status result;

    if (self->position.has_many_tables)
        return error_set(err, STATUS_INVALID,
                         "one of several tables was truncated, and its offers cannot be told from "
                         "the others'; give each table a source of its own, with `table`");
    if ((result = commit(self, NULL, err)) == STATUS_OK)
        result = list_ids(&ids, self->run, err);
    for (size_t i = 0; result == STATUS_OK && i < string_table_count(&ids); i++) {
        delete_offer(self, string_table_get(&ids, i), version);
        if (live_run_gathered(self->run) >= live_run_batch_size(self->run))
            result = commit(self, NULL, err);
    }
    string_table_free(&ids);
    self->position.truncated_at = version;
    return result;
}

/* STATUS_INVALID: the message is at fault. */
static status apply(topic_changes *self, const topic_message *message, int64_t version, error *err)
{
    if (message->kind == MESSAGE_NOTHING || version < self->position.truncated_at)
        return STATUS_OK;
    topic_position_note_table(&self->position, buffer_slice(&message->table));
    if (message->kind == MESSAGE_TRUNCATE)
        return truncate_source(self, version, err);
    if (message->kind == MESSAGE_TOMBSTONE)
        return delete_row(self, message->key, NULL, version, err);
    return change_rows(self, message, version, err);
}

static void settle(topic_changes *self, const topic_record *taken, int64_t version,
                   const error *fault)
{
    char *place =
        string_format("%s/%zu@%" PRId64, json_member_string(live_run_settings(self->run), "topic"),
                      taken->partition, taken->offset);
    buffer letter = {0};

    if (fault == NULL) {
        live_run_settle_letter(self->run, slice_of(place));
    } else {
        topic_letter_write(&letter, taken->bytes, version);
        live_run_set_aside(self->run, slice_of(place), buffer_slice(&letter), fault->message);
    }
    buffer_free(&letter);
    free(place);
}

static status read_message(topic_message *out, topic_bytes bytes, live_run *run, error *err)
{
    const field_schema *declared;
    status result = topic_message_read(out, bytes, live_run_settings(run), err);

    if (result != STATUS_OK || (result = live_run_schema(&declared, run, err)) != STATUS_OK)
        return result;
    return topic_message_settle_declared(out, live_run_settings(run), declared, err);
}

status topic_changes_add(topic_changes *self, const topic_record *taken, error *err)
{
    partition_position *partition = &self->position.partitions.items[taken->partition];
    int64_t key = topic_hash(taken->bytes.key);
    topic_message message;

    /* Debezium's tombstone only repeats its delete, without the table and the time. */
    if (taken->bytes.is_tombstone && partition->deleted_key == key) {
        partition->deleted_key = 0;
        return STATUS_OK;
    }

    status result = read_message(&message, taken->bytes, self->run, err);
    int64_t version = topic_position_take_versions(
        &self->position, taken->partition, message.time != 0 ? message.time : taken->time,
        MAXIMUM(message.rows.count, 1) * VERSIONS_PER_ROW);

    partition->deleted_key = message.has_tombstone_next ? key : 0;
    if (result == STATUS_OK)
        result = apply(self, &message, version, err);
    topic_message_free(&message);
    if (result == STATUS_OK && taken->offset < partition->read_before)
        settle(self, taken, version, NULL);
    if (result != STATUS_INVALID && result != STATUS_TOO_LARGE)
        return result;
    settle(self, taken, version, err);
    return STATUS_OK;
}

status topic_changes_replay(live_run *run, slice place, slice letter, error *err)
{
    topic_changes self;
    topic_message message = {0};
    topic_bytes bytes;
    arena pool = {0};
    int64_t version;
    status result;

    topic_changes_start(&self, run);
    if (!topic_letter_read(&bytes, &version, letter, &pool))
        result = error_set(err, STATUS_INVALID,
                           "there is no message to read again; have the producer send it anew, and "
                           "discard this letter");
    else if ((result = read_message(&message, bytes, run, err)) == STATUS_OK)
        result = apply(&self, &message, version, err);
    topic_message_free(&message);
    topic_changes_free(&self);
    arena_free(&pool);
    if (result != STATUS_INVALID && result != STATUS_TOO_LARGE)
        return result;
    live_run_set_aside(run, place, letter, err->message);
    return STATUS_OK;
}
