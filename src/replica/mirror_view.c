#include "replica/mirror_view.h"

#include "opensearch/cluster_engine.h"
#include "replica/published_facts.h"

#include <sodium.h>

/* A release's settings bear on how its other parts are compiled. */
static bool is_unchanged(const mirror_view *self, const mirror_view *earlier, const char *role)
{
    return earlier->made != NULL &&
           edition_shares(&self->published, &earlier->published, "view", "settings") &&
           edition_shares(&self->published, &earlier->published, "view", role);
}

static void read_name(view *made, json_object *head)
{
    json_object *name = json_member(json_member(head, "view"), "name");

    made->release.release = json_member_integer(name, "release");
    made->position = json_member_integer(name, "position");
    made->pricing_version = json_member_integer(name, "pricing_version");
    made->search_revision = json_member_integer(name, "search_revision");
    made->plugins.stamp = (uint64_t)json_member_integer(name, "plugin_stamp");
    made->popularity_version = json_member_integer(name, "popularity_version");
    made->prices_until = json_member_integer(name, "holds_until");
    made->lineage = (uint64_t)json_member_integer(head, "lineage");

    /* Whatever else an edition changes then changes the view's stamp too. */
    made->pages_revision = json_member_integer(head, "edition");
}

static status read_release(view *made, const edition *published, error *err)
{
    arena *pool = published_facts_pool(made->embedded);
    json_object *access = NULL;
    json_object *settings;
    status result = edition_parse(&settings, published, "view", "settings", err);
    slice key = json_slice(json_member(settings, "cursor_key"));
    field_schema schema = manifest_row_schema(settings);

    if (result == STATUS_OK)
        result = edition_parse(&access, published, "access", "settings", err);
    if (result == STATUS_OK && (key.length != 2 * sizeof made->cursor_key ||
                                sodium_hex2bin(made->cursor_key, sizeof made->cursor_key, key.data,
                                               key.length, NULL, NULL, NULL) != 0))
        result = error_set(err, STATUS_CORRUPT, "its control index has no key for cursors");
    made->release.language = arena_copy(pool, json_slice(json_member(settings, "language"))).data;
    made->release.currency = currency_parse(json_slice(json_member(settings, "currency")));
    made->release.schema = field_schema_copy(&schema, pool);
    made->release.private_fields =
        arena_copy(pool, json_slice(json_member(access, "private_fields"))).data;
    json_object_put(settings);
    json_object_put(access);
    return result;
}

static status read_channels(mirror_view *self, const mirror_view *earlier, error *err)
{
    pricing_inputs inputs = {.catalog_currency = self->made->release.currency};

    if (is_unchanged(self, earlier, "channels")) {
        self->made->prices = rule_book_retain(earlier->made->prices);
        return STATUS_OK;
    }

    status result = edition_parse(&inputs.section, &self->published, "view", "channels", err);

    if (result == STATUS_OK)
        result = rule_book_compile(&self->made->prices, &inputs, err);
    json_object_put(inputs.section);
    return result;
}

/* A plugin's file becomes its source. One that the primary could not read is missing here too. */
static void lay_plugins(json_object *listed, const edition *published)
{
    for (size_t i = 0; i < json_length(listed); i++) {
        const shared_text *part = edition_part(published, "view", control_role("plugin", i).text);

        if (part != NULL)
            json_set_slice(json_object_array_get_idx(listed, i), "source",
                           buffer_slice(&part->text));
    }
}

static status read_search(mirror_view *self, const mirror_view *earlier, error *err)
{
    view *made = self->made;
    bool is_same = is_unchanged(self, earlier, "search");
    json_object *section;

    for (size_t i = 0; is_same && i < earlier->made->plugins.count; i++)
        is_same = is_unchanged(self, earlier, control_role("plugin", i).text);
    if (is_same) {
        made->settings = search_settings_retain(earlier->made->settings);
        return STATUS_OK;
    }

    status result = edition_parse(&section, &self->published, "view", "search", err);

    lay_plugins(json_member(section, "plugins"), &self->published);
    if (result == STATUS_OK)
        result = search_settings_compile(&made->settings, section, made->release.language,
                                         &made->release.schema, err);
    json_object_put(section);
    return result;
}

static status read_popularity(mirror_view *self, const mirror_view *earlier, error *err)
{
    json_object *learned;

    if (is_unchanged(self, earlier, "queries")) {
        self->made->popularity = view_popularity_retain(earlier->made->popularity);
        return STATUS_OK;
    }

    status result = edition_parse(&learned, &self->published, "view", "queries", err);

    if (learned == NULL)
        return result;

    json_object *queries = json_member(learned, "queries");
    size_t count = json_length(queries) / 2;
    popular_query *items = NEW_ARRAY(popular_query, count);

    for (size_t i = 0; i < count; i++)
        items[i] =
            (popular_query){json_slice(json_object_array_get_idx(queries, 2 * i)),
                            json_object_get_double(json_object_array_get_idx(queries, 2 * i + 1))};
    self->made->popularity = view_popularity_without_scores(
        count > 0 ? popular_queries_new(items, count, self->made->release.language) : NULL,
        json_member_integer(learned, "scored_offers") > 0);
    free(items);
    json_object_put(learned);
    return STATUS_OK;
}

status mirror_view_make(mirror_view *self, const mirror_view *earlier, cluster *remote,
                        const catalog *store, error *err)
{
    view *made = self->made = NEW(view);
    status result =
        published_facts_open(&made->embedded, &self->published,
                             earlier->made != NULL ? earlier->made->embedded : NULL, err);

    made->holders = 1;
    if (result != STATUS_OK || (result = read_release(made, &self->published, err)) != STATUS_OK ||
        (result = read_channels(self, earlier, err)) != STATUS_OK ||
        (result = read_search(self, earlier, err)) != STATUS_OK ||
        (result = read_popularity(self, earlier, err)) != STATUS_OK)
        return result;
    plugin_set_open(&made->plugins, made->settings->plugins, store->plugins_folder,
                    made->release.language);
    read_name(made, self->published.head);
    made->cluster = cluster_retain(remote);
    made->engine = cluster_engine_new(remote, made->embedded);
    return STATUS_OK;
}

void mirror_view_free(mirror_view *self)
{
    view_release(self->made);
    edition_free(&self->published);
    self->made = NULL;
}
