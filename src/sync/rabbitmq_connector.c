/* `type: rabbitmq`. The broker delivers again whatever a connection has not acknowledged. */
#include "sync/id_queue.h"
#include "sync/queue_connectors.h"
#include "sync/rabbitmq_link.h"

enum { LONGEST_NAME = 255 };

static status check_broker(json_object *value, error *err)
{
    return id_queue_check_url(json_slice(value), "amqp", "amqps", err);
}

static status check_name(json_object *value, error *err)
{
    if (json_slice(value).length > 0 && json_slice(value).length <= LONGEST_NAME)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "write a name of 1 to %d bytes", LONGEST_NAME);
}

static const json_rule routing_key = {.kind = RULE_TEXT, .check = check_name};

static const json_rule members[] = {
    ROW_STORE_RULES,
    {"broker", RULE_TEXT, .is_required = true, .check = check_broker},
    {"queue", RULE_TEXT, .is_required = true, .check = check_name},
    {"exchange", RULE_TEXT, .check = check_name},
    {"routing_key", RULE_LIST, .each = &routing_key, .takes_one = true},
    {"ca_file", .kind = RULE_TEXT},
    {0},
};

#ifdef AISLE_HAS_RABBITMQ

#include <sys/time.h>

typedef struct rabbitmq_queue {
    id_queue base;
    rabbitmq_link link;
    amqp_bytes_t name;
    uint64_t last_tag;
} rabbitmq_queue;

static status check(json_object *settings, error *err)
{
    if (json_member(settings, "routing_key") != NULL && json_member(settings, "exchange") == NULL)
        return error_set(err, STATUS_INVALID, "`routing_key` needs an `exchange`; name one");
    return STATUS_OK;
}

static status declare(int64_t *waiting, rabbitmq_queue *self, bool is_passive, error *err)
{
    const amqp_queue_declare_ok_t *answer =
        amqp_queue_declare(self->link.connection, RABBITMQ_CHANNEL, self->name, is_passive,
                           /* durable */ true, false, false, amqp_empty_table);

    *waiting = answer != NULL ? answer->message_count : 0;
    return rabbitmq_link_check_last(&self->link, err);
}

static status count_waiting(int64_t *out, id_queue *base, error *err)
{
    return declare(out, (rabbitmq_queue *)base, true, err);
}

/* A queue that is there is taken as it is, whatever its type and arguments. */
static status find_or_create(rabbitmq_queue *self, error *err)
{
    int64_t waiting;
    status result = declare(&waiting, self, true, err);

    if (result != STATUS_NOT_FOUND ||
        (result = rabbitmq_link_reopen_channel(&self->link, err)) != STATUS_OK)
        return result;
    result = declare(&waiting, self, false, err);
    self->base.has_lost_messages = result == STATUS_OK;
    return result;
}

static status bind_queue(rabbitmq_queue *self, json_object *settings, error *err)
{
    const char *exchange = json_member_string(settings, "exchange");
    json_object *keys = json_member(settings, "routing_key");
    status result = STATUS_OK;

    for (size_t i = 0;
         result == STATUS_OK && exchange != NULL && i < MAXIMUM(listed_count(keys), 1); i++) {
        const char *key =
            i < listed_count(keys) ? json_object_get_string(listed_item(keys, i)) : "#";

        amqp_queue_bind(self->link.connection, RABBITMQ_CHANNEL, self->name,
                        amqp_cstring_bytes(exchange), amqp_cstring_bytes(key), amqp_empty_table);
        result = rabbitmq_link_check_last(&self->link, err);
        buffer_printf(&self->base.identity, " %s/%s", exchange, key);
    }
    return result;
}

/* As the only consumer, since a second one would silently take half of the ids. */
static status consume(rabbitmq_queue *self, error *err)
{
    size_t prefetch = MINIMUM(2 * live_run_batch_size(self->base.run), UINT16_MAX);

    amqp_basic_qos(self->link.connection, RABBITMQ_CHANNEL, 0, (uint16_t)prefetch, false);

    status result = rabbitmq_link_check_last(&self->link, err);

    if (result != STATUS_OK)
        return result;
    amqp_basic_consume(self->link.connection, RABBITMQ_CHANNEL, self->name,
                       amqp_cstring_bytes(live_run_identity(self->base.run)), false,
                       /* no_ack */ false, /* exclusive */ true, amqp_empty_table);
    return rabbitmq_link_check_last(&self->link, err);
}

static status open_queue(id_queue *base, error *err)
{
    rabbitmq_queue *self = (rabbitmq_queue *)base;
    json_object *settings = live_run_settings(base->run);
    status result = rabbitmq_link_open(&self->link, settings, err);

    self->name = amqp_cstring_bytes(json_member_string(settings, "queue"));
    if (result != STATUS_OK)
        return result;
    buffer_printf(&base->identity, "%s %s", self->link.origin,
                  json_member_string(settings, "queue"));
    if ((result = find_or_create(self, err)) == STATUS_OK &&
        (result = bind_queue(self, settings, err)) == STATUS_OK)
        result = consume(self, err);
    return result;
}

/* What came in place of a message. */
static status read_notice(rabbitmq_queue *self, error *err)
{
    amqp_frame_t frame;
    int code = amqp_simple_wait_frame(self->link.connection, &frame);

    if (code != AMQP_STATUS_OK || frame.frame_type != AMQP_FRAME_METHOD)
        return rabbitmq_link_check_code(&self->link, code != 0 ? code : AMQP_STATUS_BAD_AMQP_DATA,
                                        err);
    if (frame.payload.method.id != AMQP_BASIC_CANCEL_METHOD)
        return rabbitmq_link_check(
            &self->link,
            (amqp_rpc_reply_t){AMQP_RESPONSE_SERVER_EXCEPTION, .reply = frame.payload.method}, err);
    self->base.has_lost_messages = true;
    return error_set(err, STATUS_SYSTEM, "RabbitMQ at %s: the queue %.*s was deleted or has failed",
                     self->link.origin, (int)self->name.len, (char *)self->name.bytes);
}

static status take(id_queue *base, size_t most, int64_t milliseconds, error *err)
{
    rabbitmq_queue *self = (rabbitmq_queue *)base;

    for (size_t i = 0; i < most; i++) {
        struct timeval wait = {.tv_usec = i == 0 ? milliseconds * 1000 : 0};
        amqp_envelope_t envelope;

        amqp_maybe_release_buffers(self->link.connection);

        amqp_rpc_reply_t reply = amqp_consume_message(self->link.connection, &envelope, &wait, 0);

        if (reply.library_error == AMQP_STATUS_TIMEOUT)
            break;
        if (reply.library_error == AMQP_STATUS_UNEXPECTED_STATE)
            return read_notice(self, err);
        if (reply.reply_type != AMQP_RESPONSE_NORMAL)
            return rabbitmq_link_check(&self->link, reply, err);
        id_queue_add(base, (slice){envelope.message.body.bytes, envelope.message.body.len});
        self->last_tag = envelope.delivery_tag;
        amqp_destroy_envelope(&envelope);
    }
    return STATUS_OK;
}

static status acknowledge(id_queue *base, error *err)
{
    rabbitmq_queue *self = (rabbitmq_queue *)base;
    int code = amqp_basic_ack(self->link.connection, RABBITMQ_CHANNEL, self->last_tag,
                              /* and all before it */ true);

    return rabbitmq_link_check_code(&self->link, code, err);
}

static void close_queue(id_queue *base)
{
    rabbitmq_link_close(&((rabbitmq_queue *)base)->link);
}

static status follow(live_run *run, error *err)
{
    static const id_queue_kind kind = {sizeof(rabbitmq_queue), open_queue, take, acknowledge,
                                       count_waiting,          close_queue};

    return id_queue_follow(run, &kind, err);
}

const connector rabbitmq_connector = {"rabbitmq", members, check, follow,
                                      .replay = id_queue_replay};

#else

const connector rabbitmq_connector = {
    "rabbitmq", members,
    .missing =
        "this program was built without RabbitMQ; install librabbitmq-dev and build it again"};

#endif
