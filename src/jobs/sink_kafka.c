/* One message for each item, through a producer that the workers share. */
#include "jobs/sink.h"

#ifndef AISLE_HAS_KAFKA

status kafka_sink_open(sink **out, const sink_options *options, error *err)
{
    (void)out;
    (void)options;
    return error_set(err, STATUS_INVALID,
                     "this Aisle was built without Kafka; install librdkafka and build it again");
}

#else

#include "base/kafka_client.h"
#include "base/variables.h"

enum { POLL_MS = 2 };

typedef struct kafka_sink {
    sink base;
    const sink_options *options;
    kafka_client producer;
} kafka_sink;

/* Any worker's poll may bring the report of another's message. */
typedef struct receipts {
    atomic_size_t awaited;
    atomic_int failure;
} receipts;

static void on_report(rd_kafka_t *producer, const rd_kafka_message_t *message, void *context)
{
    receipts *batch = message->_private;

    (void)producer;
    (void)context;
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR)
        atomic_store(&batch->failure, message->err);
    atomic_fetch_sub(&batch->awaited, 1);
}

static void wait_briefly(kafka_sink *self)
{
    if (atomic_load(self->options->cancelled))
        rd_kafka_purge(self->producer.handle, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT |
                                                  RD_KAFKA_PURGE_F_NON_BLOCKING);
    rd_kafka_poll(self->producer.handle, POLL_MS);
}

/* The value is not copied: its batch waits for every report. */
static void produce(kafka_sink *self, slice key, slice value, receipts *batch)
{
    rd_kafka_resp_err_t code;

    atomic_fetch_add(&batch->awaited, 1);
    while ((code = rd_kafka_producev(
                self->producer.handle, RD_KAFKA_V_TOPIC(self->options->config.topic),
                RD_KAFKA_V_KEY(key.data, key.length),
                RD_KAFKA_V_VALUE((void *)value.data, value.length), RD_KAFKA_V_OPAQUE(batch),
                RD_KAFKA_V_END)) == RD_KAFKA_RESP_ERR__QUEUE_FULL &&
           !atomic_load(self->options->cancelled))
        wait_briefly(self);
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR) {
        atomic_store(&batch->failure, code);
        atomic_fetch_sub(&batch->awaited, 1);
    }
}

static status send_messages(sink *base, const parcel *batch, size_t worker, error *err)
{
    kafka_sink *self = (kafka_sink *)base;
    receipts sent = {0};

    (void)worker;
    for (size_t i = 0; i < batch->items.count && atomic_load(&sent.failure) == 0; i++)
        produce(self, batch->keys[i], batch->items.items[i], &sent);
    while (atomic_load(&sent.awaited) > 0)
        wait_briefly(self);
    if (atomic_load(&sent.failure) == 0)
        return STATUS_OK;
    return kafka_client_fail(&self->producer, self->options->config.topic,
                             atomic_load(&sent.failure), err);
}

static void close_sink(sink *base)
{
    kafka_sink *self = (kafka_sink *)base;

    kafka_client_close(&self->producer);
    free(self);
}

static status expand(json_object *out, json_object *written, error *err)
{
    arena pool = {0};
    status result = STATUS_OK;

    if (written == NULL)
        return result;
    json_object_object_foreach (written, name, member) {
        const char *value;

        if (result == STATUS_OK &&
            (result = variables_expand(&value, json_object_get_string(member), &pool, err)) ==
                STATUS_OK)
            json_set_string(out, name, value);
    }
    arena_free(&pool);
    return result;
}

status kafka_sink_open(sink **out, const sink_options *options, error *err)
{
    static const kafka_property defaults[] = {
        {"enable.idempotence", "true"},    /* keeps a key's messages in order through retries */
        {"partitioner", "murmur2_random"}, /* puts a key where Java's clients do */
        {"message.timeout.ms", "15000"},   /* then the job shows the failure, and backs off */
        {"compression.type", "lz4"},       {0},
    };
    kafka_sink *self = NEW(kafka_sink);
    kafka_options producer = {.type = RD_KAFKA_PRODUCER,
                              .brokers = options->config.address,
                              .defaults = defaults,
                              .settings = json_object_new_object(),
                              .path = "kafka.settings",
                              .on_report = on_report};
    status result = expand(producer.settings, options->config.settings, err);

    *self = (kafka_sink){.base = {send_messages, close_sink}, .options = options};
    if (result == STATUS_OK)
        result = kafka_client_open(&self->producer, &producer, err);
    json_object_put(producer.settings);
    if (result == STATUS_OK)
        *out = &self->base;
    else
        free(self);
    return result;
}

#endif
