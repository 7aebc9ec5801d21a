#include "sync/topic_position.h"

#include "base/clock.h"

enum { TIME_BITS = 52, LAST_READING = 2047 };

int64_t topic_hash(slice text)
{
    return (int64_t)(slice_hash(text) >> 1 | 1);
}

void topic_position_read(topic_position *out, json_object *checkpoint)
{
    json_object *partitions = json_member(checkpoint, "partitions");

    *out = (topic_position){
        .reading = json_member_integer(checkpoint, "reading"),
        .topic_hash = json_member_integer(checkpoint, "topic_hash"),
        .settings_hash = json_member_integer(checkpoint, "settings_hash"),
        .truncated_at = json_member_integer(checkpoint, "truncated_at"),
        .table_hash = json_member_integer(checkpoint, "table_hash"),
        .has_many_tables = json_object_get_boolean(json_member(checkpoint, "has_many_tables")),
        .has_begun = json_object_get_boolean(json_member(checkpoint, "has_begun")),
    };
    for (size_t i = 0; i < json_length(partitions); i++) {
        json_object *stored = listed_item(partitions, i);

        VECTOR_PUSH(&out->partitions, (partition_position){
                                          .next = json_member_integer(stored, "next"),
                                          .last = json_member_integer(stored, "last"),
                                          .last_hash = json_member_integer(stored, "last_hash"),
                                          .clock = json_member_integer(stored, "clock"),
                                          .deleted_key = json_member_integer(stored, "deleted_key"),
                                          .read_before = json_member_integer(stored, "read_before"),
                                      });
    }
}

json_object *topic_position_write(const topic_position *self)
{
    json_object *checkpoint = json_object_new_object();
    json_object *partitions = json_add_array(checkpoint, "partitions");

    json_set_integer(checkpoint, "reading", self->reading);
    json_set_integer(checkpoint, "topic_hash", self->topic_hash);
    json_set_integer(checkpoint, "settings_hash", self->settings_hash);
    json_set_integer(checkpoint, "truncated_at", self->truncated_at);
    json_set_integer(checkpoint, "table_hash", self->table_hash);
    json_set_boolean(checkpoint, "has_many_tables", self->has_many_tables);
    json_set_boolean(checkpoint, "has_begun", self->has_begun);
    for (size_t i = 0; i < self->partitions.count; i++) {
        const partition_position *partition = &self->partitions.items[i];
        json_object *stored = json_append_object(partitions);

        json_set_integer(stored, "next", partition->next);
        json_set_integer(stored, "last", partition->last);
        json_set_integer(stored, "last_hash", partition->last_hash);
        json_set_integer(stored, "clock", partition->clock);
        json_set_integer(stored, "deleted_key", partition->deleted_key);
        json_set_integer(stored, "read_before", partition->read_before);
    }
    return checkpoint;
}

void topic_position_free(topic_position *self)
{
    free(self->partitions.items);
    *self = (topic_position){0};
}

static status start_reading(topic_position *self, error *err)
{
    if (self->reading == LAST_READING)
        return error_set(err, STATUS_TOO_LARGE,
                         "the topic has been read from its start %d times, which is the limit; "
                         "give the source a new name",
                         LAST_READING);
    self->reading++;
    self->table_hash = 0;
    self->has_many_tables = false;
    self->has_begun = false;
    for (size_t i = 0; i < self->partitions.count; i++) {
        partition_position *partition = &self->partitions.items[i];

        *partition =
            (partition_position){.read_before = MAXIMUM(partition->next, partition->read_before)};
    }
    return STATUS_OK;
}

status topic_position_start_again(topic_position *self, error *err)
{
    self->partitions.count = 0;
    return start_reading(self, err);
}

static int64_t hash_settings(json_object *settings)
{
    static const char *const deciding[] = {"format", "table",      "column_types",
                                           "map",    "rules",      "currency",
                                           "locale", "allow_free", "category_separator"};
    buffer text = {0};

    for (size_t i = 0; i < COUNT_OF(deciding); i++)
        json_write_tree(&text, json_member(settings, deciding[i]));

    int64_t hash = topic_hash(buffer_slice(&text));

    buffer_free(&text);
    return hash;
}

status topic_position_follow_settings(topic_position *self, json_object *settings, error *err)
{
    int64_t topic = topic_hash(json_slice(json_member(settings, "topic")));
    int64_t deciding = hash_settings(settings);
    status result = STATUS_OK;

    if (topic != self->topic_hash)
        result = topic_position_start_again(self, err);
    else if (deciding != self->settings_hash)
        result = start_reading(self, err);
    self->topic_hash = topic;
    self->settings_hash = deciding;
    return result;
}

int64_t topic_position_take_versions(topic_position *self, size_t partition, int64_t time,
                                     size_t count)
{
    int64_t *clock = &self->partitions.items[partition].clock;

    /* One message from the far future would put its partition ahead of the others for good. Like
     * one with no time, it is taken to follow the latest TRUNCATE. */
    if (time <= 0 || time / MICROSECONDS_PER_SECOND > clock_now() + SECONDS_PER_HOUR)
        time = self->truncated_at - (self->reading << TIME_BITS) + 1;

    int64_t first = MAXIMUM(time, *clock + 1);

    *clock = first + (int64_t)count - 1;
    return (self->reading << TIME_BITS) + first;
}

void topic_position_note_table(topic_position *self, slice table)
{
    if (table.length == 0)
        return;
    if (self->table_hash != 0 && self->table_hash != topic_hash(table))
        self->has_many_tables = true;
    self->table_hash = topic_hash(table);
}
