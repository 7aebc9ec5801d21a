#include "api/api_settings.h"

#include "release/schema_config.h"
#include "store/config.h"

#include <pthread.h>

enum { NEVER_READ = -1 };

typedef struct followed_catalog {
    catalog *store;
    int64_t revision;
    int64_t kind_revision;
    atomic_bool is_public;
    atomic_bool holds_records;
    _Atomic(shape_settings *) shapes; /* NULL, as most are, is read without a lock */
    struct followed_catalog *next;
} followed_catalog;

struct api_settings {
    const char *data_folder;
    http_logger log;
    pthread_mutex_t loading;              /* guards the databases and their revisions */
    pthread_mutex_t swapping;             /* guards taking hold of shapes, and replacing them */
    _Atomic(followed_catalog *) catalogs; /* only ever added to, so it is read without a lock */
};

api_settings *api_settings_new(const char *data_folder, http_logger log)
{
    api_settings *self = NEW(api_settings);

    self->data_folder = data_folder;
    self->log = log;
    pthread_mutex_init(&self->loading, NULL);
    pthread_mutex_init(&self->swapping, NULL);
    return self;
}

static void close_catalog(followed_catalog *followed)
{
    shape_settings_release(followed->shapes);
    catalog_close(followed->store);
    free(followed);
}

void api_settings_free(api_settings *self)
{
    for (followed_catalog *followed = self->catalogs, *next; followed != NULL; followed = next) {
        next = followed->next;
        close_catalog(followed);
    }
    pthread_mutex_destroy(&self->loading);
    pthread_mutex_destroy(&self->swapping);
    free(self);
}

static status take_section(api_settings *self, followed_catalog *followed, json_object *section,
                           error *err)
{
    json_object *is_public = json_member(section, "public");
    shape_settings *shapes;

    followed->is_public = is_public == NULL || json_object_get_boolean(is_public);

    status result = shape_settings_compile(&shapes, section, err);

    if (result != STATUS_OK)
        return result;
    if (shapes != NULL && shapes->warning != NULL) {
        char *message = string_format("catalog %s: %s", followed->store->name, shapes->warning);

        self->log(message);
        free(message);
    }
    pthread_mutex_lock(&self->swapping);
    shapes = atomic_exchange(&followed->shapes, shapes);
    pthread_mutex_unlock(&self->swapping);
    shape_settings_release(shapes);
    return STATUS_OK;
}

static status follow_kind(followed_catalog *followed, error *err)
{
    field_schema schema;
    arena pool = {0};
    int64_t revision;
    status result = config_section_revision(&revision, followed->store, "catalog", err);

    if (result == STATUS_OK && revision != followed->kind_revision &&
        (result = schema_config_load(&schema, followed->store, &pool, err)) == STATUS_OK) {
        followed->holds_records = schema.is_records;
        followed->kind_revision = revision;
    }
    arena_free(&pool);
    return result;
}

static status follow_catalog(api_settings *self, followed_catalog *followed, error *err)
{
    json_object *section = NULL;
    int64_t revision;
    status result = config_section_revision(&revision, followed->store, "api", err);

    if (result == STATUS_OK && revision != followed->revision &&
        (result = config_read(&section, followed->store, "api", err)) == STATUS_OK &&
        (result = take_section(self, followed, section, err)) == STATUS_OK)
        followed->revision = revision;
    json_object_put(section);
    return result == STATUS_OK ? follow_kind(followed, err) : result;
}

status api_settings_refresh(api_settings *self, error *err)
{
    status result = STATUS_OK;

    pthread_mutex_lock(&self->loading);
    for (followed_catalog *followed = self->catalogs; followed != NULL; followed = followed->next) {
        status outcome = follow_catalog(self, followed, err);

        result = outcome != STATUS_OK ? outcome : result;
    }
    pthread_mutex_unlock(&self->loading);
    return result;
}

static followed_catalog *find_catalog(api_settings *self, slice name)
{
    followed_catalog *followed = self->catalogs;

    while (followed != NULL && !slice_is(name, followed->store->name))
        followed = followed->next;
    return followed;
}

static status add_catalog(followed_catalog **out, api_settings *self, slice name, error *err)
{
    followed_catalog *added = NEW(followed_catalog);
    status result = catalog_open(&added->store, self->data_folder, name, CATALOG_EXISTING, err);

    added->revision = NEVER_READ;
    added->kind_revision = NEVER_READ;
    if (result != STATUS_OK || (result = follow_catalog(self, added, err)) != STATUS_OK) {
        close_catalog(added);
        return result;
    }
    added->next = self->catalogs;
    self->catalogs = added;
    *out = added;
    return STATUS_OK;
}

static status find_or_add(followed_catalog **out, api_settings *self, slice name, error *err)
{
    status result = STATUS_OK;

    if ((*out = find_catalog(self, name)) != NULL)
        return STATUS_OK;
    pthread_mutex_lock(&self->loading);
    if ((*out = find_catalog(self, name)) == NULL)
        result = add_catalog(out, self, name, err);
    pthread_mutex_unlock(&self->loading);
    return result;
}

status api_settings_is_public(bool *out, api_settings *self, slice catalog_name, error *err)
{
    followed_catalog *followed;
    status result = find_or_add(&followed, self, catalog_name, err);

    *out = result == STATUS_OK && followed->is_public && !followed->holds_records;
    return result;
}

bool api_settings_holds_records(api_settings *self, slice catalog_name)
{
    followed_catalog *followed;
    error unused;

    return find_or_add(&followed, self, catalog_name, &unused) == STATUS_OK &&
           followed->holds_records;
}

status api_settings_shapes(shape_settings **out, api_settings *self, slice catalog_name, error *err)
{
    followed_catalog *followed;
    status result = find_or_add(&followed, self, catalog_name, err);

    *out = NULL;
    if (result != STATUS_OK || followed->shapes == NULL)
        return result;
    pthread_mutex_lock(&self->swapping);
    *out = shape_settings_retain(followed->shapes);
    pthread_mutex_unlock(&self->swapping);
    return STATUS_OK;
}
