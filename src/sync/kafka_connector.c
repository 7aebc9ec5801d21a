/* The settings of `type: kafka`. */
#include "base/kafka_settings.h"
#include "sync/connect_types.h"
#include "sync/kafka_topic.h"
#include "sync/queue_connectors.h"
#include "sync/topic_changes.h"

static status check_setting_name(slice name, error *err)
{
    static const char *const fixed[] = {
        "group.id",           "auto.offset.reset",    "enable.auto.commit",
        "auto.commit.enable", "enable.partition.eof", NULL,
    };

    return kafka_check_property(name, fixed, "Aisle keeps its own offsets, with the offers", err);
}

static const char *const formats[] = {"json", "debezium", "canal", NULL};
static const json_rule table = {.kind = RULE_TEXT};
static const json_rule type_name = {.kind = RULE_TEXT, .check = connect_check_type};
static const json_rule setting = {.check = kafka_check_value};

static const json_rule members[] = {
    {"brokers", RULE_TEXT, .is_required = true},
    {"topic", RULE_TEXT, .is_required = true, .check = kafka_check_topic},
    {"format", RULE_TEXT, .choices = formats},
    {"table", RULE_LIST, .each = &table, .takes_one = true},
    {"column_types", RULE_MAP, .each = &type_name},
    {"settings", RULE_MAP, .each = &setting, .check_name = check_setting_name},
    {0},
};

#ifdef AISLE_HAS_KAFKA

const connector kafka_connector = {"kafka", members, .follow = kafka_follow,
                                   .replay = topic_changes_replay};

#else

const connector kafka_connector = {
    "kafka", members,
    .missing = "this program was built without Kafka; install librdkafka-dev and build it again"};

#endif
