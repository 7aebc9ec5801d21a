/* A librdkafka client with a user's settings, which remembers why it last had trouble. */
#ifndef AISLE_BASE_KAFKA_CLIENT_H
#define AISLE_BASE_KAFKA_CLIENT_H

#include "base/json.h"

#ifdef AISLE_HAS_KAFKA

#include <librdkafka/rdkafka.h>
#include <pthread.h>

typedef struct kafka_property {
    const char *name;
    const char *value;
} kafka_property;

typedef struct kafka_options {
    rd_kafka_type_t type;
    const char *brokers;
    const kafka_property *defaults; /* ends with a NULL name */
    json_object *settings;          /* the user's, expanded, or NULL */
    const char *path;               /* of those, for messages */
    void (*on_report)(rd_kafka_t *producer, const rd_kafka_message_t *message, void *context);
} kafka_options;

/* It must not move while it is open. Trouble is learnt of in rd_kafka_poll. */
typedef struct kafka_client {
    rd_kafka_t *handle;
    pthread_mutex_t lock;
    error trouble;
    _Atomic bool found_all_down; /* its owner may clear this */
} kafka_client;

status kafka_client_open(kafka_client *out, const kafka_options *options, error *err);
void kafka_client_close(kafka_client *self);

/* Adds the latest trouble, which tells why something timed out. Gives STATUS_SYSTEM. */
status kafka_client_fail(kafka_client *self, const char *topic, rd_kafka_resp_err_t code,
                         error *err);

#endif

#endif
