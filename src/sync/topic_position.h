/* How far a Kafka source has read, and the versions that put its messages in order.
 *
 * Kafka orders messages only within a partition, yet a key moves when partitions are added, a
 * TRUNCATE bears on them all, and a dead letter comes back late. So a message's version is its time
 * in microseconds, made to rise within its partition. Above the time is the number of the reading,
 * so that a topic which is read again replaces what it gave before. */
#ifndef AISLE_SYNC_TOPIC_POSITION_H
#define AISLE_SYNC_TOPIC_POSITION_H

#include "base/json.h"

typedef struct partition_position {
    int64_t next;        /* the offset to read, or zero before the first message */
    int64_t last;        /* the last message's offset */
    int64_t last_hash;   /* of that message, or zero. It tells a topic from its namesake */
    int64_t clock;       /* the latest time that was given out */
    int64_t deleted_key; /* the hash of the last message's key, if that was a Debezium delete */
    int64_t read_before; /* where an earlier reading of the same messages ended */
} partition_position;

typedef struct topic_position {
    int64_t reading;
    int64_t topic_hash;
    int64_t settings_hash; /* of those that decide what a message becomes */
    int64_t truncated_at;  /* the version of the latest TRUNCATE */
    int64_t table_hash;    /* of the one table seen so far, or zero */
    bool has_many_tables;
    bool has_begun; /* so whatever lies before a partition's first offset was missed */
    VECTOR(partition_position) partitions;
} topic_position;

/* `checkpoint` may be NULL. The caller frees *out. */
void topic_position_read(topic_position *out, json_object *checkpoint);
json_object *topic_position_write(const topic_position *self);
void topic_position_free(topic_position *self);

/* Starts a new reading if the source's settings call for one. */
status topic_position_follow_settings(topic_position *self, json_object *settings, error *err);

/* Starts a new reading, of other messages than before. */
status topic_position_start_again(topic_position *self, error *err);

/* The first of `count` versions for a message of that time, which is zero if it is not known. */
int64_t topic_position_take_versions(topic_position *self, size_t partition, int64_t time,
                                     size_t count);

void topic_position_note_table(topic_position *self, slice table);

/* Never zero, and small enough for JSON. */
int64_t topic_hash(slice text);

#endif
