/* What the readers of the formats share. For topic_message.c and them alone. */
#ifndef AISLE_SYNC_TOPIC_FORMATS_H
#define AISLE_SYNC_TOPIC_FORMATS_H

#include "sync/topic_message.h"

/* A key or a value, out of Kafka Connect's {"schema", "payload"} if it came in one. Borrowed. */
typedef struct typed_json {
    json_object *payload;
    json_object *schema; /* or NULL */
} typed_json;

bool debezium_is_envelope(json_object *payload);
status debezium_read_envelope(topic_message *out, typed_json value, json_object *settings,
                              error *err);

/* Whether a row has one of the members that ExtractNewRecordState can add. */
bool debezium_is_unwrapped(json_object *payload);
status debezium_read_unwrapped(topic_message *out, typed_json value, json_object *settings,
                               error *err);

bool canal_is_message(json_object *payload);
status canal_read(topic_message *out, json_object *payload, json_object *settings, error *err);

/* Notes the table, and says whether the source follows it. */
bool topic_message_set_table(topic_message *self, slice schema, slice table, json_object *settings);

/* It takes references of its own. */
void topic_message_add_row(topic_message *self, json_object *before, json_object *after);

#endif
