/* Gathers the changes that a Kafka message stands for, or else its dead letter.
 *
 * Where a message needs the stored offers, what came before it is committed first, ahead of the
 * checkpoint. If those messages are read again they get the same versions, and change nothing. */
#ifndef AISLE_SYNC_TOPIC_CHANGES_H
#define AISLE_SYNC_TOPIC_CHANGES_H

#include "base/string_table.h"
#include "sync/live_run.h"
#include "sync/topic_message.h"
#include "sync/topic_position.h"

typedef struct topic_changes {
    live_run *run;
    topic_position position;
    string_table gathered_ids; /* since the last commit */
    buffer id;
} topic_changes;

typedef struct topic_record {
    topic_bytes bytes;
    size_t partition;
    int64_t offset;
    int64_t time; /* Kafka's, in microseconds since 1970, or zero */
} topic_record;

/* At the run's checkpoint. The caller frees *out. */
void topic_changes_start(topic_changes *out, live_run *run);
void topic_changes_free(topic_changes *self);

status topic_changes_add(topic_changes *self, const topic_record *taken, error *err);

/* With the position. */
status topic_changes_commit(topic_changes *self, error *err);

/* A connector's `replay`. */
status topic_changes_replay(live_run *run, slice place, slice letter, error *err);

#endif
