#include "api/overload_alerts.h"

#include "release/alert.h"

#include <pthread.h>

enum { MOST_UNSENT = 256 };

struct overload_alerts {
    const char *data_folder;
    http_logger log;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    VECTOR(json_object *) unsent;
    atomic_bool is_ending;
};

/* Puts `data`. */
static void send_alert(overload_alerts *self, json_object *data)
{
    const char *key_id = json_member_string(data, "key_id");
    catalog *target = NULL;
    error err;

    error_write(&err, "overload: %s%s were shed three times within a minute",
                key_id != NULL ? "callers with the key " : "callers without a key",
                key_id != NULL ? key_id : "");
    self->log(err.message);

    status result = catalog_open(&target, self->data_folder,
                                 json_slice(json_member(data, "catalog")), CATALOG_EXISTING, &err);

    if (result == STATUS_OK)
        result = alert_post(target, "overload.shedding", data, &self->is_ending, &err);
    else
        json_object_put(data);
    if (result != STATUS_OK && !self->is_ending) {
        error_prefix(&err, "cannot tell of the overload: ");
        self->log(err.message);
    }
    catalog_close(target);
}

static void *keep_sending(void *context)
{
    overload_alerts *self = context;

    pthread_mutex_lock(&self->lock);
    while (!self->is_ending) {
        if (self->unsent.count == 0) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }

        json_object *data = self->unsent.items[--self->unsent.count];

        pthread_mutex_unlock(&self->lock);
        send_alert(self, data);
        pthread_mutex_lock(&self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

overload_alerts *overload_alerts_new(const char *data_folder, http_logger log)
{
    overload_alerts *self = NEW(overload_alerts);

    self->data_folder = data_folder;
    self->log = log;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    ASSERT(pthread_create(&self->thread, NULL, keep_sending, self) == 0);
    return self;
}

void overload_alerts_free(overload_alerts *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_ending = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    for (size_t i = 0; i < self->unsent.count; i++)
        json_object_put(self->unsent.items[i]);
    free(self->unsent.items);
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->changed);
    free(self);
}

void overload_alerts_raise(overload_alerts *self, slice catalog_name,
                           const request_record *tripped_by)
{
    json_object *data = json_object_new_object();
    buffer client = {0};

    client_address_write(&client, tripped_by->client);
    json_set_slice(data, "catalog", catalog_name);
    json_set_string(data, "key_id", tripped_by->key_id[0] != '\0' ? tripped_by->key_id : NULL);
    json_set_slice(data, "client", buffer_slice(&client));
    json_set_string(data, "request_id", tripped_by->id);
    buffer_free(&client);
    pthread_mutex_lock(&self->lock);
    if (self->unsent.count < MOST_UNSENT)
        VECTOR_PUSH(&self->unsent, data);
    else
        json_object_put(data);
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
}
