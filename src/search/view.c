#include "search/view.h"

#include "index/embedded.h"
#include "opensearch/cluster_engine.h"
#include "search/view_attributes.h"
#include "store/config.h"
#include "store/page_revision.h"

#include <inttypes.h>

static bool has_same_files(const view *earlier, const manifest *release)
{
    return earlier != NULL &&
           strcmp(earlier->release.generation.text, release->generation.text) == 0;
}

/* The log holds only what follows the live release's latest fold. */
static status open_offers(view *self, catalog *target, view_name name, const view *earlier,
                          error *err)
{
    manifest release;
    log_head head;
    status result = manifest_load(&release, target, name.release, err);

    if (result == STATUS_OK && (result = change_log_head(&head, target->db, err)) == STATUS_OK) {
        self->position = name.position == CHANGES_LATEST ? head.position : name.position;
        if (release.release == 0)
            result = catalog_empty(target, err);
        else if (release.folded_at != head.folded_at || self->position < head.folded_at)
            result =
                error_set(err, STATUS_NOT_FOUND, "live changes have been merged since; try again");
    }
    if (result == STATUS_OK && has_same_files(earlier, &release) &&
        earlier->release.release == release.release)
        self->offers = stored_offers_retain(earlier->offers);
    else if (result == STATUS_OK)
        result = stored_offers_open(&self->offers, &release, target, NULL,
                                    earlier != NULL ? earlier->offers : NULL, err);
    manifest_free(&release);
    if (result != STATUS_OK)
        return result;
    self->release = self->offers->release;
    return change_tail_catch_up(self->offers->tail, target->db, err);
}

/* *at is the position that it has. */
static status open_engine(int64_t *at, view *self, const catalog *target, const view *earlier,
                          error *err)
{
    if (has_same_files(earlier, &self->release) && earlier->position <= self->position &&
        (earlier->offers == self->offers || earlier->position == earlier->release.folded_at)) {
        self->embedded = engine_retain(earlier->embedded);
        *at = earlier->position;
        return STATUS_OK;
    }

    status result = embedded_open(&self->embedded, target->index_folder, self->release.generation,
                                  earlier != NULL ? earlier->embedded : NULL, err);

    *at = self->release.folded_at;
    if (result != STATUS_OK)
        error_prefix(
            err, "the index of release %" PRId64 " needs `aisle reindex`: ", self->release.release);
    return result;
}

static status advance_engine(view *self, int64_t from, error *err)
{
    engine *earlier = self->embedded;

    if (from == self->position)
        return STATUS_OK;

    status result = embedded_advance(&self->embedded, earlier, self->offers, self->position, err);

    engine_release(earlier);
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
        field_schema_equals(&earlier->release.schema, &self->release.schema) &&
        strcmp(earlier->release.language, self->release.language) == 0) {
        self->settings = search_settings_retain(earlier->settings);
        return STATUS_OK;
    }
    if ((result = config_read_at(&section, target, SEARCH_SECTION, revision, err)) == STATUS_OK)
        result = search_settings_compile(&self->settings, section, self->release.language,
                                         &self->release.schema, err);
    json_object_put(section);
    return result;
}

/* Scores can be computed again, so a damaged file of them is no reason not to serve. */
static status open_popularity(view *self, catalog *target, int64_t version, const view *earlier,
                              error *err)
{
    bool is_latest = version == POPULARITY_LATEST;
    status result = is_latest ? popularity_latest_version(&version, target, err) : STATUS_OK;
    folder_lock lock = {0};

    self->popularity_version = version;
    if (result != STATUS_OK || version == 0 || !self->settings->uses_scores)
        return result;
    if (earlier != NULL && earlier->popularity_version == version &&
        earlier->settings->uses_scores &&
        strcmp(earlier->release.language, self->release.language) == 0) {
        self->popularity = view_popularity_retain(earlier->popularity);
        return STATUS_OK;
    }
    if ((result = catalog_lock_files(&lock, target, LOCK_SHARED, err)) != STATUS_OK)
        return result;
    result = view_popularity_open(&self->popularity, target, version, self->release.language, err);
    folder_lock_release(&lock);
    return result == STATUS_NOT_FOUND && !is_latest ? result : STATUS_OK;
}

static void choose_engine(view *self)
{
    engine_release(self->engine);
    if (self->cluster == NULL) {
        self->engine = engine_retain(self->embedded);
        return;
    }
    self->engine = cluster_engine_new(self->cluster, self->embedded);
    cluster_engine_expect(self->engine, &self->release, self->index_owner);
}

status view_open(view **out, catalog *target, view_name name, const view *earlier, error *err)
{
    view *self = NEW(view);
    folder_lock lock;
    status result = catalog_lock_files(&lock, target, LOCK_SHARED, err);
    int64_t engine_at = 0;

    self->holders = 1;
    self->lineage = catalog_lineage(target);
    catalog_cursor_key(self->cursor_key, target);
    if (result == STATUS_OK && (result = database_begin_reading(target->db, err)) == STATUS_OK) {
        result = open_offers(self, target, name, earlier, err);
        database_end_reading(target->db);
    }
    if (result == STATUS_OK &&
        (result = open_engine(&engine_at, self, target, earlier, err)) == STATUS_OK)
        result = open_prices(self, target, name.pricing_version, earlier, err);
    folder_lock_release(&lock);
    if (result == STATUS_OK)
        result = page_revision_read(&self->pages_revision, target, err);
    if (result == STATUS_OK && (result = advance_engine(self, engine_at, err)) == STATUS_OK)
        result = open_settings(self, target, name.search_revision, earlier, err);
    if (result == STATUS_OK && (result = open_popularity(self, target, name.popularity_version,
                                                         earlier, err)) == STATUS_OK)
        embedded_use_scores(&self->embedded, view_popularity_scores(self->popularity));
    if (result == STATUS_OK)
        plugin_set_open(&self->plugins, self->settings->plugins, target->plugins_folder,
                        self->release.language);
    *out = result == STATUS_OK ? self : NULL;
    if (result == STATUS_OK)
        choose_engine(self);
    else
        view_release(self);
    return result;
}

status view_open_served(view **out, catalog *target, view_name name, const view *earlier,
                        error *err)
{
    status result = view_open(out, target, name, earlier, err);
    view *self = *out;

    if (result != STATUS_OK)
        return result;
    if ((result = config_section_revision(&self->engine_revision, target, ENGINE_SECTION, err)) !=
            STATUS_OK ||
        (result = cluster_open_configured(&self->cluster, target, err)) != STATUS_OK) {
        view_release(self);
        *out = NULL;
        return result;
    }

    /* The engines score apart, so neither's answers may pass for the other's. */
    self->lineage = self->cluster != NULL ? ~self->lineage : self->lineage;
    catalog_index_owner(self->index_owner, target);
    choose_engine(self);
    return STATUS_OK;
}

status view_advance(view **out, view *earlier, int64_t position, error *err)
{
    view *self = NEW(view);

    memcpy(self, earlier, offsetof(view, root));
    self->root = view_retain(earlier->root != NULL ? earlier->root : earlier);
    self->position = position;
    self->pages_revision = earlier->pages_revision;
    self->embedded = engine_retain(earlier->embedded);
    self->holders = 1;

    status result = advance_engine(self, earlier->position, err);

    *out = result == STATUS_OK ? self : NULL;
    if (result == STATUS_OK)
        choose_engine(self);
    else
        view_release(self);
    return result;
}

status view_try_section(view *self, const catalog *target, json_object *section, error *err)
{
    plugin_set_close(&self->plugins);
    search_settings_release(self->settings);

    status result = search_settings_compile(&self->settings, section, self->release.language,
                                            &self->release.schema, err);

    if (result != STATUS_OK)
        return result;
    plugin_set_open(&self->plugins, self->settings->plugins, target->plugins_folder,
                    self->release.language);
    return plugin_set_refuse_faults(&self->plugins, err);
}

void view_prepare(view *self)
{
    embedded_prepare_scores(self->embedded);
    view_popularity_queries(self->popularity);
}

view_name view_name_of(const view *self)
{
    return (view_name){self->release.release,   self->pricing_version, self->search_revision,
                       self->plugins.stamp,     self->position,        self->pages_revision,
                       self->popularity_version};
}

uint64_t view_stamp_of(const view *self)
{
    const view_name name = view_name_of(self);

    return slice_hash((slice){(const char *)&name, sizeof name}) ^ self->lineage;
}

bool view_leads_to(const view *self, view_name name)
{
    return self->release.release == name.release && self->pricing_version == name.pricing_version &&
           self->search_revision == name.search_revision &&
           self->popularity_version == name.popularity_version &&
           self->plugins.stamp == name.plugin_stamp && self->position <= name.position &&
           name.position <=
               (self->offers != NULL ? change_tail_end(self->offers->tail) : self->position);
}

bool view_is(const view *self, view_name name)
{
    return self->position == name.position && view_leads_to(self, name);
}

void view_pin(view *self, int64_t until)
{
    for (; self != NULL; self = self->root) {
        if (self->pinned_until < until)
            self->pinned_until = until;
    }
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
    attribute_list_free(self->attributes);
    engine_release(self->engine);
    engine_release(self->embedded);
    if (self->root != NULL) {
        view_release(self->root);
    } else {
        cluster_release(self->cluster);
        rule_book_release(self->prices);
        view_popularity_release(self->popularity);
        plugin_set_close(&self->plugins);
        search_settings_release(self->settings);
        stored_offers_release(self->offers);
    }
    free(self);
}
