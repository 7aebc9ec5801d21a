#include "search/view.h"

#include "index/embedded.h"
#include "store/config.h"

#include <inttypes.h>

static status open_offers(offer_set **out, const catalog *target, const manifest_source *source,
                          const view *earlier, error *err)
{
    size_t at;

    if (earlier != NULL && manifest_find(&at, &earlier->release, source->name) &&
        strcmp(earlier->release.sources.items[at].snapshot.text, source->snapshot.text) == 0) {
        *out = offer_set_retain(earlier->offers[at]);
        return STATUS_OK;
    }

    char *path = string_format("%s/%s", target->snapshots_folder, source->snapshot.text);
    status result = offer_set_open(out, path, err);

    free(path);
    return result;
}

static status open_files(view *self, catalog *target, int64_t release, const view *earlier,
                         error *err)
{
    status result = manifest_load(&self->release, target, release, err);

    self->offers = NEW_ARRAY(offer_set *, self->release.sources.count);
    if (result == STATUS_OK && self->release.release == 0)
        return catalog_missing(slice_of(target->name), err);
    for (size_t i = 0; result == STATUS_OK && i < self->release.sources.count; i++)
        result =
            open_offers(&self->offers[i], target, &self->release.sources.items[i], earlier, err);
    if (result != STATUS_OK)
        return result;
    if (earlier != NULL &&
        strcmp(earlier->release.generation.text, self->release.generation.text) == 0) {
        self->engine = engine_retain(earlier->engine);
        return STATUS_OK;
    }
    result = embedded_open(&self->engine, target->index_folder, self->release.generation,
                           earlier != NULL ? earlier->engine : NULL, err);
    if (result != STATUS_OK)
        error_prefix(
            err, "the index of release %" PRId64 " needs `aisle reindex`: ", self->release.release);
    return result;
}

static status open_prices(view *self, catalog *target, int64_t version, const view *earlier,
                          error *err)
{
    pricing_inputs inputs;
    status result =
        version == PRICING_LATEST ? pricing_latest_version(&version, target, err) : STATUS_OK;

    self->pricing_version = version;
    if (result != STATUS_OK)
        return result;
    if (earlier != NULL && earlier->pricing_version == version &&
        earlier->release.currency == self->release.currency) {
        self->prices = rule_book_retain(earlier->prices);
        return STATUS_OK;
    }
    result =
        pricing_inputs_reload(&inputs, target, version,
                              earlier != NULL ? rule_book_fixed_list(earlier->prices) : NULL, err);
    inputs.catalog_currency = self->release.currency;
    if (result == STATUS_OK)
        result = rule_book_compile(&self->prices, &inputs, err);
    pricing_inputs_free(&inputs);
    return result;
}

static status open_settings(view *self, catalog *target, int64_t revision, const view *earlier,
                            error *err)
{
    json_object *section = NULL;
    status result = revision == SEARCH_LATEST
                        ? config_section_revision(&revision, target, SEARCH_SECTION, err)
                        : STATUS_OK;

    self->search_revision = revision;
    if (result != STATUS_OK)
        return result;
    if (earlier != NULL && earlier->search_revision == revision &&
        strcmp(earlier->release.language, self->release.language) == 0) {
        self->settings = search_settings_retain(earlier->settings);
        return STATUS_OK;
    }
    if ((result = config_read_at(&section, target, SEARCH_SECTION, revision, err)) == STATUS_OK)
        result = search_settings_compile(&self->settings, section, self->release.language, err);
    json_object_put(section);
    return result;
}

status view_open(view **out, catalog *target, view_name name, const view *earlier, error *err)
{
    view *self = NEW(view);
    folder_lock lock;
    status result = catalog_lock_files(&lock, target, LOCK_SHARED, err);

    self->holders = 1;
    if (result == STATUS_OK &&
        (result = open_files(self, target, name.release, earlier, err)) == STATUS_OK)
        result = open_prices(self, target, name.pricing_version, earlier, err);
    folder_lock_release(&lock);
    if (result == STATUS_OK)
        result = open_settings(self, target, name.search_revision, earlier, err);
    if (result == STATUS_OK)
        plugin_set_open(&self->plugins, self->settings->plugins, target->plugins_folder,
                        self->release.language);
    if (result != STATUS_OK) {
        view_release(self);
        self = NULL;
    }
    *out = self;
    return result;
}

status view_try_section(view *self, const catalog *target, json_object *section, error *err)
{
    plugin_set_close(&self->plugins);
    search_settings_release(self->settings);

    status result = search_settings_compile(&self->settings, section, self->release.language, err);

    if (result != STATUS_OK)
        return result;
    plugin_set_open(&self->plugins, self->settings->plugins, target->plugins_folder,
                    self->release.language);
    return plugin_set_refuse_faults(&self->plugins, err);
}

view_name view_name_of(const view *self)
{
    return (view_name){self->release.release, self->pricing_version, self->search_revision,
                       self->plugins.stamp};
}

bool view_is(const view *self, view_name name)
{
    return self->release.release == name.release && self->pricing_version == name.pricing_version &&
           self->search_revision == name.search_revision &&
           self->plugins.stamp == name.plugin_stamp;
}

view *view_retain(view *self)
{
    self->holders++;
    return self;
}

void view_release(view *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    engine_release(self->engine);
    rule_book_release(self->prices);
    plugin_set_close(&self->plugins);
    search_settings_release(self->settings);
    for (size_t i = 0; i < self->release.sources.count; i++)
        offer_set_release(self->offers[i]);
    free(self->offers);
    manifest_free(&self->release);
    free(self);
}

bool view_has_offer(const view *self, slice source, slice id)
{
    size_t at;
    uint32_t entry;

    return manifest_find(&at, &self->release, source) &&
           snapshot_find(&entry, offer_set_snapshot(self->offers[at]), id);
}

status view_read_offer(offer *out, const view *self, offer_reader *reader, slice source, slice id,
                       error *err)
{
    size_t at;
    uint32_t entry;

    if (!manifest_find(&at, &self->release, source))
        return error_set(err, STATUS_NOT_FOUND, "there is no source \"%.*s\"",
                         SLICE_ARGUMENTS(slice_excerpt(source)));
    if (!snapshot_find(&entry, offer_set_snapshot(self->offers[at]), id))
        return error_set(err, STATUS_NOT_FOUND, "the source %.*s has no offer \"%.*s\"",
                         SLICE_ARGUMENTS(source), SLICE_ARGUMENTS(slice_excerpt(id)));
    return offer_read(out, reader, self->offers[at], entry, err);
}
