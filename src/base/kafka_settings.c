#include "base/kafka_settings.h"

#include "base/variables.h"

enum { LONGEST_TOPIC = 249 };

status kafka_check_topic(json_object *value, error *err)
{
    slice topic = json_slice(value);
    bool is_valid = topic.length > 0 && topic.length <= LONGEST_TOPIC;

    if (variables_occur(topic))
        return variables_check(topic, err);
    for (size_t i = 0; is_valid && i < topic.length; i++)
        is_valid = ascii_is_letter(topic.data[i]) || ascii_is_digit(topic.data[i]) ||
                   strchr("._-", topic.data[i]) != NULL;
    if (is_valid)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" cannot name a topic; use 1 to %d letters, digits, ., _ and -",
                     SLICE_ARGUMENTS(slice_excerpt(topic)), LONGEST_TOPIC);
}

static bool is_among(slice name, const char *const *names)
{
    while (*names != NULL && !slice_is(name, *names))
        names++;
    return *names != NULL;
}

status kafka_check_property(slice name, const char *const *fixed, const char *reason, error *err)
{
    static const char
        *const
            running_code[] =
                {
                    "plugin.library.paths",    "sasl.kerberos.kinit.cmd",
                    "sasl.kerberos.keytab", /* this and the next go into that shell command */
                    "sasl.kerberos.principal", "ssl.engine.location",
                    "ssl.providers",           NULL,
                };
    static const char *const brokers[] = {"bootstrap.servers", "metadata.broker.list", NULL};

    /* librdkafka takes a topic's settings with this in front, too. */
    if (slice_starts_with(name, SLICE("topic.")))
        name = slice_after(name, strlen("topic."));
    if (is_among(name, running_code))
        reason = "it would run other code inside Aisle";
    else if (is_among(name, brokers))
        reason = "`brokers` gives it";
    else if (!is_among(name, fixed))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "this cannot be set, since %s; remove it", reason);
}

status kafka_check_value(json_object *value, error *err)
{
    if (value == NULL || json_object_is_type(value, json_type_object) ||
        json_object_is_type(value, json_type_array))
        return error_set(err, STATUS_INVALID, "expected text, a number, true or false");
    return variables_check(slice_of(json_object_get_string(value)), err);
}
