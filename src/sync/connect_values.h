/* Makes plain values of those that Kafka Connect's JsonConverter writes for Debezium's columns. */
#ifndef AISLE_SYNC_CONNECT_VALUES_H
#define AISLE_SYNC_CONNECT_VALUES_H

#include "base/json.h"

/* Changes the row in place. A column's type comes from the row's `schema` or else from
 * `column_types`, either of which may be NULL. After a failure, the other columns are decoded. */
status connect_decode_row(json_object *row, json_object *schema, json_object *column_types,
                          error *err);

/* The schema of a struct's field, or NULL. */
json_object *connect_field_schema(json_object *schema, const char *name);

/* Whether it stands for a long value that PostgreSQL left out, since it did not change. */
bool connect_is_unavailable(json_object *value);

/* Whether the value could be a decimal's bytes. */
bool connect_is_base64(json_object *value);

/* The number that a string such as "2.450" holds, with its digits as they are, or NULL. A string
 * would be read as people write numbers, and that one could be 2450. */
json_object *connect_number_of(json_object *value);

/* The object or list that a string holds, or NULL. */
json_object *connect_tree_of(json_object *value);

#endif
