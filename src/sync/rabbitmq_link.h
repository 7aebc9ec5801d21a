/* A connection to RabbitMQ, with one channel. */
#ifndef AISLE_SYNC_RABBITMQ_LINK_H
#define AISLE_SYNC_RABBITMQ_LINK_H

#include "base/json.h"

#ifdef AISLE_HAS_RABBITMQ

#if __has_include(<rabbitmq-c/amqp.h>)
#include <rabbitmq-c/amqp.h>
#include <rabbitmq-c/ssl_socket.h>
#include <rabbitmq-c/tcp_socket.h>
#else
#include <amqp.h>
#include <amqp_ssl_socket.h>
#include <amqp_tcp_socket.h>
#endif

enum { RABBITMQ_CHANNEL = 1 };

typedef struct rabbitmq_link {
    char *origin; /* for messages */
    amqp_connection_state_t connection;
    bool is_sound; /* so it can be closed politely */
} rabbitmq_link;

/* Logs in to the settings' `broker`. The caller closes *out, also after a failure. */
status rabbitmq_link_open(rabbitmq_link *out, json_object *settings, error *err);
void rabbitmq_link_close(rabbitmq_link *self);

/* How a call went. STATUS_NOT_FOUND: the broker has no such queue or exchange. */
status rabbitmq_link_check(rabbitmq_link *self, amqp_rpc_reply_t reply, error *err);
status rabbitmq_link_check_last(rabbitmq_link *self, error *err);
status rabbitmq_link_check_code(rabbitmq_link *self, int code, error *err);

/* The broker closes the channel when it refuses a call. */
status rabbitmq_link_reopen_channel(rabbitmq_link *self, error *err);

#endif

#endif
