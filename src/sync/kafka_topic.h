/* Reads a topic's partitions from offsets that its caller keeps. It joins no consumer group, so it
 * needs no right but to read the topic. */
#ifndef AISLE_SYNC_KAFKA_TOPIC_H
#define AISLE_SYNC_KAFKA_TOPIC_H

#include "base/kafka_client.h"
#include "sync/live_run.h"

#ifdef AISLE_HAS_KAFKA

/* It must not move while it is open. */
typedef struct kafka_topic {
    live_run *run;
    const char *name;
    kafka_client client;
    rd_kafka_topic_t *handle;
    rd_kafka_queue_t *messages;
    size_t started; /* how many partitions are being read */
} kafka_topic;

/* The caller closes *out, also after a failure. */
status kafka_topic_open(kafka_topic *out, live_run *run, error *err);
void kafka_topic_close(kafka_topic *self);

/* These two ask the brokers. */
status kafka_topic_count_partitions(size_t *out, kafka_topic *self, error *err);
status kafka_topic_offsets(int64_t *first, int64_t *end, kafka_topic *self, size_t partition,
                           error *err);

/* As the last fetch had it, or negative. */
int64_t kafka_topic_known_end(const kafka_topic *self, size_t partition);

/* How often to look for new partitions, in milliseconds. */
int64_t kafka_topic_refresh_interval(const kafka_topic *self);

/* Starts on the next partition. */
status kafka_topic_start(kafka_topic *self, int64_t offset, error *err);

/* *out is NULL if nothing came in time, and else a message or the end of a partition. The caller
 * destroys it. */
status kafka_topic_next(rd_kafka_message_t **out, kafka_topic *self, int milliseconds, error *err);

/* The connector's `follow`. */
status kafka_follow(live_run *run, error *err);

#endif

#endif
