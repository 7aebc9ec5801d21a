/* What the bytes of a Kafka message say: plain offers, a Debezium event or Canal's flat JSON. */
#ifndef AISLE_SYNC_TOPIC_MESSAGE_H
#define AISLE_SYNC_TOPIC_MESSAGE_H

#include "base/json.h"
#include "model/field_schema.h"

typedef struct topic_bytes {
    slice key;
    slice value;
    bool is_tombstone; /* it has no value, not even an empty one */
} topic_bytes;

typedef enum message_kind {
    MESSAGE_NOTHING, /* a heartbeat, DDL, or a change of a table that is not followed */
    MESSAGE_ROWS,
    MESSAGE_TOMBSTONE,
    MESSAGE_TRUNCATE,
} message_kind;

/* Objects with plain values: decimals are numbers, and times are ISO 8601. */
typedef struct row_change {
    json_object *before; /* or NULL. It may hold no more than the primary key */
    json_object *after;  /* NULL for a delete */
} row_change;

typedef struct topic_message {
    message_kind kind;
    VECTOR(row_change) rows;
    json_object *key;        /* an object of columns, a single value, or NULL */
    buffer table;            /* `schema.table`, if the message names one */
    int64_t time;            /* when it was captured, in microseconds since 1970, or zero */
    bool has_tombstone_next; /* it is a delete of Debezium's, of whatever table */
    bool is_debezium;
    bool has_schema;
} topic_message;

/* `settings` are the source's, of which `format`, `table`, `column_types` and `map` count. The
 * caller frees *out, also after a failure. STATUS_CONFLICT: the settings are at fault, and not the
 * message. */
status topic_message_read(topic_message *out, topic_bytes bytes, json_object *settings, error *err);

/* Treats the columns that give declared money and numbers as that did those of prices. */
status topic_message_settle_declared(topic_message *self, json_object *settings,
                                     const field_schema *declared, error *err);
void topic_message_free(topic_message *self);

#endif
