#include "pricing/delivery_config.h"

#include "base/json_check.h"
#include "base/kafka_settings.h"
#include "base/variables.h"
#include "base/webhook.h"

enum {
    MOST_TARGETS = 16,
    DEFAULT_BATCH_SIZE = 1000,
    MOST_BATCH_SIZE = 50000,
    DEFAULT_PARALLEL = 4,
    MOST_PARALLEL = 16,
};

const char *delivery_kind_name(delivery_kind kind)
{
    static const char *const names[] = {"file", "webhook", "kafka"};

    return names[kind];
}

static status check_text(json_object *value, error *err)
{
    if (json_slice(value).length == 0)
        return error_set(err, STATUS_INVALID, "this setting is empty; give it a value");
    return variables_check(json_slice(value), err);
}

/* The ending keeps a slip, or an admin key, from writing to a file that has another purpose. */
status delivery_check_path(slice path, error *err)
{
    if (slice_starts_with(path, SLICE("/")) && slice_ends_with(path, SLICE(".jsonl")))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" is not the whole path of a JSON Lines file; start it with / and end "
                     "it with .jsonl",
                     SLICE_ARGUMENTS(slice_excerpt(path)));
}

static status check_path(json_object *value, error *err)
{
    slice path = json_slice(value);

    return variables_occur(path) ? variables_check(path, err) : delivery_check_path(path, err);
}

static status check_url(json_object *value, error *err)
{
    slice url = json_slice(value);

    return variables_occur(url) ? variables_check(url, err) : http_check_url(url.data, false, err);
}

static status check_secret(json_object *value, error *err)
{
    slice secret = json_slice(value);

    if (variables_occur(secret))
        return variables_check(secret, err);

    buffer unused = {0};
    status result = webhook_sign(&unused, secret.data, "trial", 0, SLICE(""), err);

    buffer_free(&unused);
    return result;
}

static status check_setting_name(slice name, error *err)
{
    static const char *const fixed[] = {"acks", "request.required.acks",
                                        "delivery.report.only.error", "transactional.id", NULL};

    return kafka_check_property(name, fixed, "a delivery must learn that each price was stored",
                                err);
}

static status check_one_kind(json_object *target, error *err)
{
    int kinds = 0;

    for (delivery_kind kind = DELIVER_FILE; kind <= DELIVER_KAFKA; kind++)
        kinds += json_member(target, delivery_kind_name(kind)) != NULL;
    if (kinds == 1)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "a target has exactly one of file, webhook and kafka; write several targets "
                     "as a list");
}

static status check_distinct(json_object *deliver, error *err)
{
    size_t count = listed_count(deliver);

    if (count > MOST_TARGETS)
        return error_set(err, STATUS_INVALID, "a channel has at most %d targets; remove some",
                         MOST_TARGETS);
    for (size_t i = 0; i < count; i++) {
        delivery_config later = delivery_config_get(deliver, i);

        for (size_t j = 0; j < i; j++) {
            delivery_config earlier = delivery_config_get(deliver, j);

            if (earlier.kind == later.kind && strcmp(earlier.address, later.address) == 0 &&
                slice_is(slice_of(earlier.topic), later.topic))
                return error_set(err, STATUS_INVALID,
                                 "the targets [%zu] and [%zu] are the same; remove one", j, i);
        }
    }
    return STATUS_OK;
}

status delivery_config_check(json_object *deliver, error *err)
{
    static const json_rule setting = {.check = kafka_check_value};
    static const json_rule webhook_members[] = {
        {"url", RULE_TEXT, .is_required = true, .check = check_url},
        {"secret", RULE_TEXT, .check = check_secret},
        {"ca_file", RULE_TEXT, .check = check_text},
        {0},
    };
    static const json_rule kafka_members[] = {
        {"brokers", RULE_TEXT, .is_required = true, .check = check_text},
        {"topic", RULE_TEXT, .is_required = true, .check = kafka_check_topic},
        {"settings", RULE_MAP, .each = &setting, .check_name = check_setting_name},
        {0},
    };
    static const json_rule members[] = {
        {"file", RULE_TEXT, .check = check_path},
        {"webhook", RULE_OBJECT, .members = webhook_members},
        {"kafka", RULE_OBJECT, .members = kafka_members},
        {"batch_size", RULE_INTEGER, .least = 1, .most = MOST_BATCH_SIZE},
        {"parallel", RULE_INTEGER, .least = 1, .most = MOST_PARALLEL},
        {0},
    };
    static const json_rule target = {
        .kind = RULE_OBJECT, .members = members, .check = check_one_kind};
    static const json_rule targets = {
        .kind = RULE_LIST, .each = &target, .takes_one = true, .check = check_distinct};

    return json_check(deliver, &targets, "", err);
}

static const char *text_of(json_object *object, const char *name)
{
    return json_object_get_string(json_member(object, name));
}

static size_t count_or(json_object *object, const char *name, size_t fallback)
{
    return json_member(object, name) != NULL ? (size_t)json_member_integer(object, name) : fallback;
}

delivery_config delivery_config_get(json_object *deliver, size_t number)
{
    json_object *target = listed_item(deliver, number);
    json_object *receiver = json_member(target, "webhook");
    json_object *kafka = json_member(target, "kafka");
    delivery_config config = {
        .kind = DELIVER_FILE,
        .address = text_of(target, "file"),
        .topic = text_of(kafka, "topic"),
        .settings = json_member(kafka, "settings"),
        .secret = text_of(receiver, "secret"),
        .ca_file = text_of(receiver, "ca_file"),
        .batch_size = count_or(target, "batch_size", DEFAULT_BATCH_SIZE),
        .parallel = count_or(target, "parallel", DEFAULT_PARALLEL),
    };

    if (receiver != NULL) {
        config.kind = DELIVER_WEBHOOK;
        config.address = text_of(receiver, "url");
    } else if (kafka != NULL) {
        config.kind = DELIVER_KAFKA;
        config.address = text_of(kafka, "brokers");
    }
    return config;
}
