#include "sync/rabbitmq_link.h"

#ifdef AISLE_HAS_RABBITMQ

#include "base/url.h"

#include <curl/curl.h>
#include <sys/time.h>

/* rabbitmq-c's waits cannot be interrupted, so stopping may take this long. */
enum { PATIENCE_SECONDS = 5, HEARTBEAT_SECONDS = 60 };

static const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};

status rabbitmq_link_check_code(rabbitmq_link *self, int code, error *err)
{
    if (code == AMQP_STATUS_OK)
        return STATUS_OK;
    self->is_sound = false;
    return error_set(
        err, STATUS_SYSTEM, "RabbitMQ at %s: %s%s", self->origin, amqp_error_string2(code),
        code == AMQP_STATUS_SSL_PEER_VERIFY_FAILED || code == AMQP_STATUS_SSL_CONNECTION_FAILED
            ? "; check the port, and name the certificate's authority in `ca_file`"
            : "");
}

status rabbitmq_link_check(rabbitmq_link *self, amqp_rpc_reply_t reply, error *err)
{
    const amqp_channel_close_t *of_channel = reply.reply.decoded;
    const amqp_connection_close_t *of_connection = reply.reply.decoded;

    if (reply.reply_type == AMQP_RESPONSE_NORMAL)
        return STATUS_OK;
    if (reply.reply_type != AMQP_RESPONSE_SERVER_EXCEPTION)
        return rabbitmq_link_check_code(
            self, reply.library_error != 0 ? reply.library_error : AMQP_STATUS_SOCKET_CLOSED, err);

    bool is_channel = reply.reply.id == AMQP_CHANNEL_CLOSE_METHOD;

    self->is_sound &= is_channel;
    if (!is_channel && reply.reply.id != AMQP_CONNECTION_CLOSE_METHOD)
        return rabbitmq_link_check_code(self, AMQP_STATUS_WRONG_METHOD, err);

    amqp_bytes_t text = is_channel ? of_channel->reply_text : of_connection->reply_text;

    error_write(err, "RabbitMQ at %s: %.*s", self->origin, (int)text.len, (char *)text.bytes);
    return is_channel && of_channel->reply_code == AMQP_NOT_FOUND ? STATUS_NOT_FOUND
                                                                  : STATUS_SYSTEM;
}

status rabbitmq_link_check_last(rabbitmq_link *self, error *err)
{
    return rabbitmq_link_check(self, amqp_get_rpc_reply(self->connection), err);
}

static status connect_to(rabbitmq_link *self, const struct amqp_connection_info *address,
                         const char *authority, error *err)
{
    amqp_socket_t *socket = address->ssl ? amqp_ssl_socket_new(self->connection)
                                         : amqp_tcp_socket_new(self->connection);

    ASSERT(socket != NULL);
    if (address->ssl) {
        /* rabbitmq-c trusts nobody until it is told to. libcurl knows the system's bundle. */
        if (authority == NULL)
            authority = curl_version_info(CURLVERSION_NOW)->cainfo;
        if (authority == NULL || amqp_ssl_socket_set_cacert(socket, authority) != AMQP_STATUS_OK)
            return error_set(err, STATUS_INVALID,
                             "no certificates could be read from %s; name a PEM file in `ca_file`",
                             authority != NULL ? authority : "the system");
        amqp_ssl_socket_set_verify_peer(socket, true);
        amqp_ssl_socket_set_verify_hostname(socket, true);
    }

    int code = amqp_socket_open_noblock(socket, address->host, address->port, &patience);

    if (code == AMQP_STATUS_SOCKET_ERROR)
        return error_set(err, STATUS_SYSTEM,
                         "RabbitMQ at %s: could not connect; check that it runs, and `broker`",
                         self->origin);
    return rabbitmq_link_check_code(self, code, err);
}

static status log_in(rabbitmq_link *self, const struct amqp_connection_info *address, error *err)
{
    /* Without this, the broker does not say that the queue was deleted. */
    amqp_table_entry_t capability = {amqp_cstring_bytes("consumer_cancel_notify"),
                                     {AMQP_FIELD_KIND_BOOLEAN, {.boolean = true}}};
    amqp_table_entry_t properties[] = {
        {amqp_cstring_bytes("capabilities"), {AMQP_FIELD_KIND_TABLE, {.table = {1, &capability}}}},
        {amqp_cstring_bytes("connection_name"),
         {AMQP_FIELD_KIND_UTF8, {.bytes = amqp_cstring_bytes("aisle")}}},
    };

    amqp_set_handshake_timeout(self->connection, &patience);
    amqp_set_rpc_timeout(self->connection, &patience);
    return rabbitmq_link_check(
        self,
        amqp_login_with_properties(self->connection,
                                   address->vhost[0] != '\0' ? address->vhost : AMQP_DEFAULT_VHOST,
                                   0, AMQP_DEFAULT_FRAME_SIZE, HEARTBEAT_SECONDS,
                                   &(amqp_table_t){COUNT_OF(properties), properties},
                                   AMQP_SASL_METHOD_PLAIN, address->user, address->password),
        err);
}

static status open_channel(rabbitmq_link *self, error *err)
{
    amqp_channel_open(self->connection, RABBITMQ_CHANNEL);
    return rabbitmq_link_check_last(self, err);
}

status rabbitmq_link_open(rabbitmq_link *out, json_object *settings, error *err)
{
    char *url = memory_copy_string(json_member_string(settings, "broker"));
    struct amqp_connection_info address;
    status result = STATUS_OK;

    *out = (rabbitmq_link){.origin = url_origin(url), .connection = amqp_new_connection()};
    ASSERT(out->connection != NULL);
    if (url_has_bare_password(url) || amqp_parse_url(url, &address) != AMQP_STATUS_OK)
        result = error_set(err, STATUS_INVALID,
                           "broker: expected a URL such as amqp://user:password@host/vhost, with "
                           "any @, / or # of the password and the vhost percent-encoded");
    if (result == STATUS_OK)
        result = connect_to(out, &address, json_member_string(settings, "ca_file"), err);
    if (result == STATUS_OK)
        result = log_in(out, &address, err);
    free(url);
    out->is_sound = result == STATUS_OK;
    return result == STATUS_OK ? open_channel(out, err) : result;
}

status rabbitmq_link_reopen_channel(rabbitmq_link *self, error *err)
{
    amqp_channel_close_ok_t answer = {0};
    status result = rabbitmq_link_check_code(
        self,
        amqp_send_method(self->connection, RABBITMQ_CHANNEL, AMQP_CHANNEL_CLOSE_OK_METHOD, &answer),
        err);

    return result == STATUS_OK ? open_channel(self, err) : result;
}

void rabbitmq_link_close(rabbitmq_link *self)
{
    if (self->is_sound)
        amqp_connection_close(self->connection, AMQP_REPLY_SUCCESS);
    amqp_destroy_connection(self->connection);
    free(self->origin);
}

#endif
