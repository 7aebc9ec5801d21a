#include "base/clock.h"
#include "search/reading.h"
#include "sync/catalog_writer.h"

struct change_writers {
    search_service *service;
    char *data_folder;
    void (*warn)(const char *message);
    commit_waiter waiter; /* or NULL */
    void *waiter_context;
    pthread_mutex_t lock;
    VECTOR(catalog_writer *) writers;
};

change_writers *change_writers_new(search_service *service, const char *data_folder,
                                   void (*warn)(const char *message))
{
    change_writers *self = NEW(change_writers);

    self->service = service;
    self->data_folder = memory_copy_string(data_folder);
    self->warn = warn;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

void change_writers_free(change_writers *self)
{
    if (self == NULL)
        return;
    for (size_t i = 0; i < self->writers.count; i++)
        catalog_writer_close(self->writers.items[i]);
    pthread_mutex_destroy(&self->lock);
    free(self->writers.items);
    free(self->data_folder);
    free(self);
}

static catalog_writer *find_writer(const change_writers *self, slice catalog_name)
{
    for (size_t i = 0; i < self->writers.count; i++) {
        if (slice_is(catalog_name, catalog_writer_name(self->writers.items[i])))
            return self->writers.items[i];
    }
    return NULL;
}

status change_writers_commit(change_writers *self, slice catalog_name, change_batch *batch,
                             error *err)
{
    status result = STATUS_OK;

    pthread_mutex_lock(&self->lock);

    catalog_writer *writer = find_writer(self, catalog_name);

    if (writer == NULL &&
        (result = catalog_writer_open(&writer, self->service, self->data_folder, catalog_name,
                                      self->warn, err)) == STATUS_OK)
        VECTOR_PUSH(&self->writers, writer);
    pthread_mutex_unlock(&self->lock);
    return result == STATUS_OK ? catalog_writer_commit(writer, batch, err) : result;
}

void change_writers_set_waiter(change_writers *self, commit_waiter waiter, void *context)
{
    self->waiter = waiter;
    self->waiter_context = context;
}

void change_writers_wait(const change_writers *self, slice catalog_name)
{
    if (self->waiter != NULL)
        self->waiter(self->waiter_context, catalog_name);
}

status change_writers_view(view **out, change_writers *self, slice catalog_name, error *err)
{
    served_catalog *served;
    status result = search_service_catalog(&served, self->service, catalog_name, err);

    if (result == STATUS_OK)
        result = served_catalog_refresh(served, clock_now(), err);
    *out = result == STATUS_OK ? served_catalog_live(served) : NULL;
    return result;
}

json_object *change_writers_report(change_writers *self, slice catalog_name)
{
    pthread_mutex_lock(&self->lock);

    catalog_writer *writer = find_writer(self, catalog_name);

    pthread_mutex_unlock(&self->lock);
    return writer != NULL ? catalog_writer_report(writer) : json_object_new_object();
}
