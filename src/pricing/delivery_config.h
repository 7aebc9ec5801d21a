/* A channel's member `deliver`: one target or a list of them. */
#ifndef AISLE_PRICING_DELIVERY_CONFIG_H
#define AISLE_PRICING_DELIVERY_CONFIG_H

#include "base/json.h"

/* A message starts with the fault's path below `deliver`, as in `[1].webhook.url: `, if it has one.
 * The environment is not read. */
status delivery_config_check(json_object *deliver, error *err);

typedef enum delivery_kind { DELIVER_FILE, DELIVER_WEBHOOK, DELIVER_KAFKA } delivery_kind;

/* Borrows from the JSON. Texts are as written, so they need variables_expand. */
typedef struct delivery_config {
    delivery_kind kind;
    const char *address;   /* the path, the URL or the brokers */
    const char *topic;     /* Kafka's, as are the settings */
    json_object *settings; /* or NULL */
    const char *secret;    /* a webhook's, as is the next; or NULL */
    const char *ca_file;
    size_t batch_size;
    size_t parallel;
} delivery_config;

/* Takes what delivery_config_check accepted, and a number below its listed_count. */
delivery_config delivery_config_get(json_object *deliver, size_t number);

/* `file`, `webhook` or `kafka`. */
const char *delivery_kind_name(delivery_kind kind);

/* For a path whose variables are expanded. */
status delivery_check_path(slice path, error *err);

#endif
