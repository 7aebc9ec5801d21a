/* The live sources that are fed by a message broker. */
#ifndef AISLE_SYNC_QUEUE_CONNECTORS_H
#define AISLE_SYNC_QUEUE_CONNECTORS_H

#include "sync/connector.h"

extern const connector kafka_connector;
extern const connector rabbitmq_connector;
extern const connector redis_connector;

#endif
