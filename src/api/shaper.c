#include "api/shaper.h"

#include "api/routes.h"
#include "store/config.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { NEVER_READ = -1, HEADER_SIZE = 64 };

typedef struct shaped_catalog {
    catalog *store;
    int64_t revision;
    _Atomic(shape_settings *) settings; /* NULL, as most are, is read without a lock */
    struct shaped_catalog *next;
} shaped_catalog;

struct shaper {
    const char *data_folder;
    slice environment;
    pthread_mutex_t loading;            /* guards the databases and their revisions */
    pthread_mutex_t swapping;           /* guards taking hold of settings, and replacing them */
    _Atomic(shaped_catalog *) catalogs; /* only ever added to, so that it is read without a lock */
};

shaper *shaper_new(const char *data_folder)
{
    shaper *self = NEW(shaper);

    self->data_folder = data_folder;
    self->environment = slice_of(getenv(ENVIRONMENT_VARIABLE));
    pthread_mutex_init(&self->loading, NULL);
    pthread_mutex_init(&self->swapping, NULL);
    return self;
}

static void close_catalog(shaped_catalog *shaped)
{
    shape_settings_release(shaped->settings);
    catalog_close(shaped->store);
    free(shaped);
}

void shaper_free(shaper *self)
{
    for (shaped_catalog *shaped = self->catalogs, *next; shaped != NULL; shaped = next) {
        next = shaped->next;
        close_catalog(shaped);
    }
    pthread_mutex_destroy(&self->loading);
    pthread_mutex_destroy(&self->swapping);
    free(self);
}

static status follow_catalog(shaper *self, shaped_catalog *shaped, error *err)
{
    shape_settings *loaded;
    int64_t revision;
    status result = config_section_revision(&revision, shaped->store, "api", err);

    if (result != STATUS_OK || revision == shaped->revision ||
        (result = shape_settings_load(&loaded, shaped->store, err)) != STATUS_OK)
        return result;
    pthread_mutex_lock(&self->swapping);
    loaded = atomic_exchange(&shaped->settings, loaded);
    pthread_mutex_unlock(&self->swapping);
    shape_settings_release(loaded);
    shaped->revision = revision;
    return STATUS_OK;
}

status shaper_refresh(shaper *self, error *err)
{
    status result = STATUS_OK;

    pthread_mutex_lock(&self->loading);
    for (shaped_catalog *shaped = self->catalogs; shaped != NULL; shaped = shaped->next) {
        status outcome = follow_catalog(self, shaped, err);

        result = outcome != STATUS_OK ? outcome : result;
    }
    pthread_mutex_unlock(&self->loading);
    return result;
}

static shaped_catalog *find_catalog(shaper *self, slice name)
{
    shaped_catalog *shaped = self->catalogs;

    while (shaped != NULL && !slice_is(name, shaped->store->name))
        shaped = shaped->next;
    return shaped;
}

static status add_catalog(shaped_catalog **out, shaper *self, slice name, error *err)
{
    shaped_catalog *added = NEW(shaped_catalog);
    status result = catalog_open(&added->store, self->data_folder, name, CATALOG_EXISTING, err);

    added->revision = NEVER_READ;
    if (result != STATUS_OK || (result = follow_catalog(self, added, err)) != STATUS_OK) {
        close_catalog(added);
        return result;
    }
    added->next = self->catalogs;
    self->catalogs = added;
    *out = added;
    return STATUS_OK;
}

static status hold_settings(shape_settings **out, shaper *self, slice name, error *err)
{
    shaped_catalog *shaped = find_catalog(self, name);
    status result = STATUS_OK;

    if (shaped == NULL) {
        pthread_mutex_lock(&self->loading);
        if ((shaped = find_catalog(self, name)) == NULL)
            result = add_catalog(&shaped, self, name, err);
        pthread_mutex_unlock(&self->loading);
    }
    if (result != STATUS_OK || shaped->settings == NULL)
        return result;
    pthread_mutex_lock(&self->swapping);
    *out = shape_settings_retain(shaped->settings);
    pthread_mutex_unlock(&self->swapping);
    return STATUS_OK;
}

bool shaping_applies(const route *found)
{
    return found->access == ACCESS_SHOPPER ||
           (strcmp(found->method, "GET") == 0 && strstr(found->path, "{catalog}") != NULL);
}

status shaping_begin(shaping *out, const route *found, route_call *call, error *err)
{
    shaper *self = call->backend->shaper;
    read_request *request = &call->request;
    response_shape *shape = &out->shape;

    if (!shaping_applies(found))
        return STATUS_OK;

    status result = format_choose(&out->format, request->parameters, call->http, err);

    if (result != STATUS_OK)
        return result;

    /* An operator can read the state and the configuration even if the settings do not load. */
    if ((result = hold_settings(&shape->settings, self, request->catalog, err)) != STATUS_OK)
        return found->access == ACCESS_SHOPPER ? result : STATUS_OK;
    shape->may_write = call->key.role >= KEY_WRITE;
    response_shape_set_flags(shape, self->environment, slice_of(call->key.id),
                             slice_of(call->key.name));
    if (found->access == ACCESS_SHOPPER)
        result = response_shape_set_version(
            shape, slice_trim(http_request_header(call->http, VERSION_HEADER)), request->now, err);
    request->shape = shape;
    request->shape_hash = response_shape_hash(shape) + (out->format == FORMAT_XML);
    return result;
}

/* RFC 9745 writes its time as a structured field's date, and RFC 8594 as an HTTP date. */
static void add_version_headers(http_reply *reply, const response_version *version)
{
    time_t sunset = version->sunset_at;
    char text[HEADER_SIZE];
    struct tm parts;

    http_reply_add_header(reply, VERSION_HEADER, version->name);
    if (version->deprecated_at != 0) {
        snprintf(text, sizeof text, "@%" PRId64, version->deprecated_at);
        http_reply_add_header(reply, "Deprecation", text);
    }
    if (sunset != 0 && gmtime_r(&sunset, &parts) != NULL &&
        strftime(text, sizeof text, "%a, %d %b %Y %H:%M:%S GMT", &parts) > 0)
        http_reply_add_header(reply, "Sunset", text);
    if (version->link != NULL) {
        char *link =
            string_format("<%s>; rel=\"%s\"", version->link,
                          sunset != 0 && version->deprecated_at == 0 ? "sunset" : "deprecation");

        http_reply_add_header(reply, "Link", link);
        free(link);
    }
}

void shaping_end(shaping *self, http_reply *reply, const http_request *request)
{
    if (self->format == FORMAT_UNDECIDED && reply->code >= HTTP_BAD_REQUEST)
        self->format = format_guess(request);
    format_apply(reply, self->format);
    if (self->shape.version != NULL)
        add_version_headers(reply, self->shape.version);
    response_shape_free(&self->shape);
}
