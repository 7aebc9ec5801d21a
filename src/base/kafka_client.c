#include "base/kafka_client.h"

#ifdef AISLE_HAS_KAFKA

enum { REASON_SIZE = 512 };

static void on_error(rd_kafka_t *handle, int code, const char *reason, void *context)
{
    kafka_client *self = context;

    (void)handle;
    if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
        self->found_all_down = true;
        return; /* this follows the error that says why */
    }
    pthread_mutex_lock(&self->lock);
    error_write(&self->trouble, " (%s)", reason);
    pthread_mutex_unlock(&self->lock);
}

static bool set(rd_kafka_conf_t *settings, const char *name, const char *value, char *reason)
{
    return rd_kafka_conf_set(settings, name, value, reason, REASON_SIZE) == RD_KAFKA_CONF_OK;
}

static bool configure(rd_kafka_conf_t *settings, const kafka_options *options, char *reason)
{
    bool is_valid = set(settings, "bootstrap.servers", options->brokers, reason) &&
                    set(settings, "client.id", "aisle", reason);

    for (const kafka_property *usual = options->defaults; usual->name != NULL; usual++)
        is_valid = is_valid && set(settings, usual->name, usual->value, reason);
    if (options->settings == NULL)
        return is_valid;
    json_object_object_foreach (options->settings, name, value)
        is_valid = is_valid && set(settings, name, json_object_get_string(value), reason);
    return is_valid;
}

status kafka_client_open(kafka_client *out, const kafka_options *options, error *err)
{
    rd_kafka_conf_t *settings = rd_kafka_conf_new();
    char reason[REASON_SIZE];

    *out = (kafka_client){.lock = PTHREAD_MUTEX_INITIALIZER};
    rd_kafka_conf_set_opaque(settings, out);
    rd_kafka_conf_set_error_cb(settings, on_error);
    if (options->on_report != NULL)
        rd_kafka_conf_set_dr_msg_cb(settings, options->on_report);
    if (json_member(options->settings, "debug") == NULL)
        rd_kafka_conf_set_log_cb(settings, NULL);
    if (configure(settings, options, reason) &&
        (out->handle = rd_kafka_new(options->type, settings, reason, sizeof reason)) != NULL)
        return STATUS_OK;
    rd_kafka_conf_destroy(settings);
    return error_set(err, STATUS_INVALID, "%s: %s", options->path, reason);
}

void kafka_client_close(kafka_client *self)
{
    if (self->handle != NULL)
        rd_kafka_destroy(self->handle);
    self->handle = NULL;
}

status kafka_client_fail(kafka_client *self, const char *topic, rd_kafka_resp_err_t code,
                         error *err)
{
    pthread_mutex_lock(&self->lock);
    error_write(err, "the Kafka topic %s: %s%s", topic, rd_kafka_err2str(code),
                self->trouble.message);
    pthread_mutex_unlock(&self->lock);
    return STATUS_SYSTEM;
}

#endif
