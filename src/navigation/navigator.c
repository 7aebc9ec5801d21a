#include "navigation/navigator.h"

enum { TREES_SHARE = 4, LEAST_TREES_MIB = 64, MOST_IDLE_CONNECTIONS = 16 };

navigator *navigator_new(search_service *service, size_t memory_mib)
{
    navigator *self = NEW(navigator);

    self->service = service;
    self->trees = tree_shelf_new(MAXIMUM(memory_mib / TREES_SHARE, LEAST_TREES_MIB) * MIB);
    pthread_mutex_init(&self->lending, NULL);
    return self;
}

void navigator_free(navigator *self)
{
    if (self == NULL)
        return;
    for (size_t i = 0; i < self->idle_stores.count; i++)
        catalog_close(self->idle_stores.items[i]);
    free(self->idle_stores.items);
    tree_shelf_free(self->trees);
    pthread_mutex_destroy(&self->lending);
    free(self);
}

/* The rest keep their order, which is that of their last use. */
static catalog *remove_idle(navigator *self, size_t at)
{
    catalog **stores = self->idle_stores.items;
    catalog *removed = stores[at];

    memmove(stores + at, stores + at + 1, (--self->idle_stores.count - at) * sizeof(catalog *));
    return removed;
}

status navigator_take_store(catalog **out, navigator *self, const reading *within, error *err)
{
    const char *name = within->catalog->store->name;

    *out = NULL;
    pthread_mutex_lock(&self->lending);
    for (size_t i = self->idle_stores.count; *out == NULL && i-- > 0;) {
        if (strcmp(self->idle_stores.items[i]->name, name) == 0)
            *out = remove_idle(self, i);
    }
    pthread_mutex_unlock(&self->lending);
    if (*out != NULL)
        return STATUS_OK;
    return catalog_open(out, within->catalog->data_folder, slice_of(name), CATALOG_EXISTING, err);
}

void navigator_return_store(navigator *self, catalog *store)
{
    if (store == NULL)
        return;
    pthread_mutex_lock(&self->lending);
    VECTOR_PUSH(&self->idle_stores, store);

    catalog *oldest = self->idle_stores.count > MOST_IDLE_CONNECTIONS ? remove_idle(self, 0) : NULL;

    pthread_mutex_unlock(&self->lending);
    catalog_close(oldest);
}

status navigator_open(navigator **out, const char *data_folder, error *err)
{
    search_service *service;
    status result = search_service_open(&service, data_folder, err);

    *out = result == STATUS_OK ? navigator_new(service, SEARCH_CACHE_MIB) : NULL;
    return result;
}

void navigator_close(navigator *self)
{
    if (self == NULL)
        return;

    search_service *service = self->service;

    navigator_free(self);
    search_service_close(service);
}
