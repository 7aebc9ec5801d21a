/* The types of Debezium's columns whose values have to be decoded. */
#ifndef AISLE_SYNC_CONNECT_TYPES_H
#define AISLE_SYNC_CONNECT_TYPES_H

#include "base/json.h"

typedef enum column_kind {
    COLUMN_PLAIN,
    COLUMN_DECIMAL,
    COLUMN_DATE,
    COLUMN_TIMESTAMP,
    COLUMN_TIME,
    COLUMN_JSON,
} column_kind;

typedef struct column_type {
    column_kind kind;
    int64_t scale; /* the digits after the point, of a decimal or of seconds */
} column_type;

/* Of a field of Kafka Connect's schema, which may be NULL. */
column_type connect_type_of_schema(json_object *schema);

/* As SQL has it: `decimal(10,2)`, `timestamp(3)`, `date`. */
column_type connect_type_of_setting(slice text);

/* A value of the setting `column_types`. */
status connect_check_type(json_object *value, error *err);

#endif
