#include "sync/kafka_topic.h"

#ifdef AISLE_HAS_KAFKA

/* A request cannot be interrupted, so it is given longer and longer: about 12 s in all. */
enum { FIRST_WAIT_MS = 200, LONGEST_WAIT_MS = 2000, MOST_TRIES = 9 };

/* A broker counts as down after the first of its addresses fails, as `localhost`'s IPv6 one may. */
enum { MOST_TRIES_WHILE_DOWN = 3 };

status kafka_topic_open(kafka_topic *out, live_run *run, error *err)
{
    static const kafka_property defaults[] = {
        {"auto.offset.reset", "error"},
        {"auto.commit.enable", "false"},
        {"enable.auto.commit", "false"},
        {"enable.partition.eof", "true"},
        {"check.crcs", "true"},
        {"fetch.wait.max.ms", "100"}, /* other requests wait behind a fetch */
        {"socket.keepalive.enable", "true"},
        {"topic.metadata.refresh.interval.ms", "10000"},
        {0},
    };
    json_object *settings = live_run_settings(run);
    kafka_options options = {.type = RD_KAFKA_CONSUMER,
                             .brokers = json_member_string(settings, "brokers"),
                             .defaults = defaults,
                             .settings = json_member(settings, "settings"),
                             .path = "settings"};

    *out = (kafka_topic){.run = run, .name = json_member_string(settings, "topic")};

    status result = kafka_client_open(&out->client, &options, err);

    if (result != STATUS_OK)
        return result;
    if ((out->handle = rd_kafka_topic_new(out->client.handle, out->name, NULL)) == NULL)
        return kafka_client_fail(&out->client, out->name, rd_kafka_last_error(), err);
    out->messages = rd_kafka_queue_new(out->client.handle);
    return STATUS_OK;
}

void kafka_topic_close(kafka_topic *self)
{
    for (size_t i = 0; i < self->started; i++)
        rd_kafka_consume_stop(self->handle, (int32_t)i);
    if (self->messages != NULL)
        rd_kafka_queue_destroy(self->messages);
    if (self->handle != NULL)
        rd_kafka_topic_destroy(self->handle);
    kafka_client_close(&self->client);
}

static int wait_of(int tries)
{
    return MINIMUM(FIRST_WAIT_MS << tries, LONGEST_WAIT_MS);
}

static bool should_try_again(kafka_topic *self, rd_kafka_resp_err_t code, int tries)
{
    bool may_pass =
        code == RD_KAFKA_RESP_ERR__TIMED_OUT || code == RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE ||
        code == RD_KAFKA_RESP_ERR__TRANSPORT || code == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;

    rd_kafka_poll(self->client.handle, 0);
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR)
        self->client.found_all_down = false;
    return may_pass && !live_run_is_stopping(self->run) &&
           tries < (self->client.found_all_down ? MOST_TRIES_WHILE_DOWN : MOST_TRIES);
}

status kafka_topic_count_partitions(size_t *out, kafka_topic *self, error *err)
{
    const rd_kafka_metadata_t *answer = NULL;
    rd_kafka_resp_err_t code;
    int tries = 0;

    do
        code = rd_kafka_metadata(self->client.handle, 0, self->handle, &answer, wait_of(tries));
    while (should_try_again(self, code, ++tries));
    *out = 0;
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR)
        return kafka_client_fail(&self->client, self->name, code, err);
    code = answer->topic_cnt == 1 ? answer->topics[0].err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR)
        *out = (size_t)answer->topics[0].partition_cnt;
    rd_kafka_metadata_destroy(answer);
    if (code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART)
        return error_set(err, STATUS_NOT_FOUND,
                         "Kafka has no topic %s; create it, or correct `topic`", self->name);
    return *out > 0 ? STATUS_OK : kafka_client_fail(&self->client, self->name, code, err);
}

status kafka_topic_offsets(int64_t *first, int64_t *end, kafka_topic *self, size_t partition,
                           error *err)
{
    rd_kafka_resp_err_t code;
    int tries = 0;

    do
        code = rd_kafka_query_watermark_offsets(self->client.handle, self->name, (int32_t)partition,
                                                first, end, wait_of(tries));
    while (should_try_again(self, code, ++tries));
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR)
        return kafka_client_fail(&self->client, self->name, code, err);
    return STATUS_OK;
}

int64_t kafka_topic_known_end(const kafka_topic *self, size_t partition)
{
    int64_t first;
    int64_t end = -1;

    (void)rd_kafka_get_watermark_offsets(self->client.handle, self->name, (int32_t)partition,
                                         &first, &end);
    return end;
}

int64_t kafka_topic_refresh_interval(const kafka_topic *self)
{
    char text[32];
    size_t size = sizeof text;
    int64_t interval;

    if (rd_kafka_conf_get(rd_kafka_conf(self->client.handle), "topic.metadata.refresh.interval.ms",
                          text, &size) != RD_KAFKA_CONF_OK ||
        !slice_to_integer(&interval, slice_of(text)) || interval <= 0)
        return INT32_MAX;
    return interval;
}

status kafka_topic_start(kafka_topic *self, int64_t offset, error *err)
{
    if (rd_kafka_consume_start_queue(self->handle, (int32_t)self->started, offset,
                                     self->messages) != 0)
        return kafka_client_fail(&self->client, self->name, rd_kafka_last_error(), err);
    self->started++;
    return STATUS_OK;
}

status kafka_topic_next(rd_kafka_message_t **out, kafka_topic *self, int milliseconds, error *err)
{
    if ((*out = rd_kafka_consume_queue(self->messages, milliseconds)) == NULL) {
        size_t unused;

        rd_kafka_poll(self->client.handle, 0);
        return self->client.found_all_down ? kafka_topic_count_partitions(&unused, self, err)
                                           : STATUS_OK;
    }

    rd_kafka_resp_err_t code = (*out)->err;

    if (code == RD_KAFKA_RESP_ERR_NO_ERROR || code == RD_KAFKA_RESP_ERR__PARTITION_EOF)
        return STATUS_OK;
    error_write(err, "the Kafka topic %s, partition %d: %s", self->name, (*out)->partition,
                rd_kafka_message_errstr(*out));
    rd_kafka_message_destroy(*out);
    *out = NULL;
    return STATUS_SYSTEM;
}

#endif
