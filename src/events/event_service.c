#include "events/event_service.h"

#include <sodium.h>

enum { CLIENT_BUCKETS = 1 << 16 };

typedef struct open_catalog {
    catalog *store;
    event_writer *writer;
    event_index *index;
    struct open_catalog *next;
} open_catalog;

struct event_service {
    search_service *catalogs;
    bool owns_catalogs;
    const char *data_folder;
    pthread_mutex_t lock; /* guards the next, and their databases */
    open_catalog *opened;
    unsigned char bucket_secret[crypto_shorthash_KEYBYTES];
    rate_bucket buckets[CLIENT_BUCKETS];
};

event_service *event_service_new(search_service *catalogs, const char *data_folder)
{
    event_service *self = NEW(event_service);

    self->catalogs = catalogs;
    self->data_folder = data_folder;
    pthread_mutex_init(&self->lock, NULL);
    crypto_shorthash_keygen(self->bucket_secret);
    return self;
}

status event_service_open(event_service **out, const char *data_folder, error *err)
{
    search_service *catalogs;
    status result = search_service_open(&catalogs, data_folder, err);

    *out = result == STATUS_OK ? event_service_new(catalogs, data_folder) : NULL;
    if (*out != NULL)
        (*out)->owns_catalogs = true;
    return result;
}

void event_service_free(event_service *self)
{
    if (self == NULL)
        return;
    while (self->opened != NULL) {
        open_catalog *closed = self->opened;

        self->opened = closed->next;
        event_index_free(closed->index);
        event_writer_free(closed->writer);
        catalog_close(closed->store);
        free(closed);
    }
    if (self->owns_catalogs)
        search_service_close(self->catalogs);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

search_service *event_service_catalogs(const event_service *self)
{
    return self->catalogs;
}

static status find_or_open(open_catalog **out, event_service *self, slice name, error *err)
{
    catalog *store;

    for (*out = self->opened; *out != NULL; *out = (*out)->next) {
        if (slice_is(name, (*out)->store->name))
            return STATUS_OK;
    }

    status result = catalog_open(&store, self->data_folder, name, CATALOG_EXISTING, err);

    if (result != STATUS_OK)
        return result;
    *out = NEW(open_catalog);
    **out = (open_catalog){store, event_writer_new(store->folder), event_index_new(store->folder),
                           self->opened};
    self->opened = *out;
    return STATUS_OK;
}

status event_access_begin(event_access *out, event_service *service, const read_request *request,
                          error *err)
{
    open_catalog *found;
    status result = reading_begin(&out->within, service->catalogs, request, err);

    if (result != STATUS_OK)
        return result;
    pthread_mutex_lock(&service->lock);
    if ((result = find_or_open(&found, service, request->catalog, err)) == STATUS_OK) {
        out->folder = found->store->folder;
        out->writer = found->writer;
        out->index = found->index;
        result = event_settings_read(&out->settings, found->store, err);
    }
    pthread_mutex_unlock(&service->lock);
    return result;
}

rate_bucket *event_service_bucket(event_service *self, slice catalog_name, uint64_t client)
{
    const uint64_t named[] = {slice_hash(catalog_name), client};
    uint64_t hash;

    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)named, sizeof named,
                     self->bucket_secret);
    return &self->buckets[hash % CLIENT_BUCKETS];
}
