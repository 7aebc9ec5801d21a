/* Checks what users write about Kafka, for deliveries and sources. It needs no librdkafka. */
#ifndef AISLE_BASE_KAFKA_SETTINGS_H
#define AISLE_BASE_KAFKA_SETTINGS_H

#include "base/json.h"

status kafka_check_topic(json_object *value, error *err);

/* The name of one of librdkafka's properties. Refuses those that nobody may set and, for `reason`,
 * those in `fixed`, which ends with NULL. */
status kafka_check_property(slice name, const char *const *fixed, const char *reason, error *err);
status kafka_check_value(json_object *value, error *err);

#endif
