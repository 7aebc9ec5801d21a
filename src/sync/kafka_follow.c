/* Follows a topic in batches, and commits each with the offsets that it reaches. */
#include "sync/kafka_topic.h"

#ifdef AISLE_HAS_KAFKA

#include "base/clock.h"
#include "sync/topic_changes.h"

#include <inttypes.h>

enum { POLL_MS = 100, MOST_BATCH_BYTES = 32 * MIB };

typedef struct partition_state {
    bool has_answered;
    bool is_at_end;
    int64_t time; /* of the last message */
} partition_state;

typedef struct follower {
    live_run *run;
    kafka_topic topic;
    topic_changes changes;
    VECTOR(partition_state) partitions;
    bool is_another_topic; /* than the one that the position is in */
    bool has_moved;
    int64_t look_at; /* for new partitions */
} follower;

static void report_missed(follower *self, size_t partition, int64_t from, int64_t to)
{
    char *place =
        string_format("%s/%zu@%" PRId64 "-%" PRId64, self->topic.name, partition, from, to - 1);

    live_run_set_aside(self->run, slice_of(place), SLICE(""),
                       "Kafka deleted these messages before they were read, so some offers may be "
                       "out of date; have the producer send them again, and raise retention.ms");
    free(place);
}

/* Reading starts at the last message, to see that it is still the same one. */
static status choose_offset(int64_t *out, follower *self, size_t number, error *err)
{
    partition_position *partition = &self->changes.position.partitions.items[number];
    int64_t first;
    int64_t end;
    status result = kafka_topic_offsets(&first, &end, &self->topic, number, err);

    if (result != STATUS_OK)
        return result;

    int64_t read = MAXIMUM(partition->next, partition->read_before);

    self->is_another_topic |= end < read;
    if (self->changes.position.has_begun && first > partition->next)
        report_missed(self, number, partition->next, first);
    partition->next = MAXIMUM(partition->next, first);
    *out =
        partition->last_hash != 0 && partition->last >= first ? partition->last : partition->next;
    return STATUS_OK;
}

static status start_partitions(follower *self, error *err)
{
    topic_position *position = &self->changes.position;
    size_t started = self->topic.started;
    size_t count;
    status result = kafka_topic_count_partitions(&count, &self->topic, err);

    self->look_at = clock_microseconds() +
                    kafka_topic_refresh_interval(&self->topic) * MICROSECONDS_PER_MILLISECOND;
    if (result != STATUS_OK || count == started)
        return result;

    int64_t *offsets = NEW_ARRAY(int64_t, count);

    self->is_another_topic |= count < position->partitions.count;
    while (position->partitions.count < count)
        VECTOR_PUSH(&position->partitions, (partition_position){0});
    for (size_t i = started; result == STATUS_OK && i < count; i++)
        result = choose_offset(&offsets[i], self, i, err);
    for (size_t i = started; result == STATUS_OK && i < count && !self->is_another_topic; i++) {
        VECTOR_PUSH(&self->partitions, (partition_state){0});
        result = kafka_topic_start(&self->topic, offsets[i], err);
    }
    free(offsets);
    position->has_begun = true;

    /* A reading's number has to be stored before any of its versions is. */
    return result == STATUS_OK ? topic_changes_commit(&self->changes, err) : result;
}

static int64_t hash_record(const topic_record *taken)
{
    uint64_t parts[] = {slice_hash(taken->bytes.key), slice_hash(taken->bytes.value),
                        (uint64_t)taken->time};

    return topic_hash((slice){(const char *)parts, sizeof parts});
}

static status take_message(follower *self, const rd_kafka_message_t *message, error *err)
{
    partition_position *partition = &self->changes.position.partitions.items[message->partition];
    partition_state *state = &self->partitions.items[message->partition];
    topic_record taken = {
        .bytes = {{message->key, message->key_len},
                  {message->payload, message->len},
                  message->payload == NULL},
        .partition = (size_t)message->partition,
        .offset = message->offset,
    };

    state->has_answered = true;
    state->is_at_end = message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    if (state->is_at_end) {
        /* A transaction's marker takes an offset, and is no message. */
        self->has_moved |= message->offset > partition->next;
        partition->next = MAXIMUM(partition->next, message->offset);
        return STATUS_OK;
    }
    if (__builtin_mul_overflow(MAXIMUM(rd_kafka_message_timestamp(message, NULL), 0),
                               MICROSECONDS_PER_MILLISECOND, &taken.time))
        taken.time = 0;
    state->time = taken.time;
    if (taken.offset < partition->next) {
        self->is_another_topic |= hash_record(&taken) != partition->last_hash;
        return STATUS_OK;
    }
    self->has_moved = true;
    partition->next = taken.offset + 1;
    partition->last = taken.offset;
    partition->last_hash = hash_record(&taken);
    return topic_changes_add(&self->changes, &taken, err);
}

/* Until the batch is full or due, or nothing comes. */
static status gather(follower *self, error *err)
{
    int64_t due = clock_microseconds() + (int64_t)POLL_MS * MICROSECONDS_PER_MILLISECOND;
    size_t count = 0;
    size_t bytes = 0;
    status result = STATUS_OK;

    while (result == STATUS_OK && count < live_run_batch_size(self->run) &&
           bytes < MOST_BATCH_BYTES && !self->is_another_topic &&
           !live_run_is_stopping(self->run)) {
        int64_t left = (due - clock_microseconds()) / MICROSECONDS_PER_MILLISECOND;
        rd_kafka_message_t *message;

        result =
            kafka_topic_next(&message, &self->topic, (int)MAXIMUM(MINIMUM(left, POLL_MS), 0), err);
        if (message == NULL && left <= POLL_MS)
            break;
        if (message == NULL)
            continue;
        if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR && count++ == 0)
            due = clock_microseconds() +
                  live_run_batch_wait(self->run) * MICROSECONDS_PER_MILLISECOND;
        bytes += message->len;
        result = take_message(self, message, err);
        rd_kafka_message_destroy(message);
    }
    return result;
}

static void report(const follower *self)
{
    int64_t now = clock_now_in_microseconds();
    int64_t lag = 0;
    int64_t waiting = 0;
    bool has_answered = false;

    for (size_t i = 0; i < self->partitions.count; i++) {
        const partition_state *state = &self->partitions.items[i];
        int64_t behind = kafka_topic_known_end(&self->topic, i) -
                         self->changes.position.partitions.items[i].next;

        has_answered |= state->has_answered;
        if (state->is_at_end)
            continue;
        waiting += MAXIMUM(behind, 0);
        lag = MAXIMUM(lag, 1);
        if (behind > 0 && state->time > 0)
            lag = MAXIMUM(lag, (now - state->time) / MICROSECONDS_PER_MILLISECOND);
    }
    if (has_answered)
        live_run_report(self->run, lag, waiting);
}

static status follow(follower *self, error *err)
{
    status result = STATUS_OK;

    while (result == STATUS_OK && !self->is_another_topic && !live_run_is_stopping(self->run)) {
        if (clock_microseconds() >= self->look_at)
            result = start_partitions(self, err);
        if (result == STATUS_OK)
            result = gather(self, err);
        if (result == STATUS_OK && self->has_moved)
            result = topic_changes_commit(&self->changes, err);
        self->has_moved = false;
        if (result == STATUS_OK && !self->is_another_topic)
            report(self);
    }
    if (result == STATUS_OK && self->is_another_topic &&
        (result = topic_position_start_again(&self->changes.position, err)) == STATUS_OK)
        result = topic_changes_commit(&self->changes, err);
    return result;
}

status kafka_follow(live_run *run, error *err)
{
    status result = STATUS_OK;

    while (result == STATUS_OK && !live_run_is_stopping(run)) {
        follower self = {.run = run};

        topic_changes_start(&self.changes, run);
        if ((result = kafka_topic_open(&self.topic, run, err)) == STATUS_OK &&
            (result = topic_position_follow_settings(&self.changes.position, live_run_settings(run),
                                                     err)) == STATUS_OK)
            result = follow(&self, err);
        kafka_topic_close(&self.topic);
        topic_changes_free(&self.changes);
        free(self.partitions.items);
    }
    return result;
}

#endif
