#include "publishing/control_view.h"

#include "index/embedded.h"
#include "index/store_view.h"
#include "query/category_census.h"
#include "store/config.h"
#include "text/lexicon_pack.h"

#include <sodium.h>

static void forget_lexicon(sent_lexicon *sent)
{
    lexicon_release(sent->words);
    free(sent->part_name);
}

void control_memory_free(control_memory *self)
{
    for (size_t i = 0; i < LEXICON_MOST_PARTS; i++)
        forget_lexicon(&self->lexicons[i]);
    for (size_t i = 0; i < CONTROL_MOST_TREES; i++) {
        if (self->censuses[i] != NULL)
            self->censuses[i]->close(self->censuses[i]);
    }
    if (self->prices != NULL)
        price_cache_free(self->prices);
    *self = (control_memory){0};
}

json_object *control_view_name(const held_view *held, const char *keys_part)
{
    const view_name name = view_name_of(held->source);
    json_object *out = json_object_new_object();

    json_set_integer(out, "release", name.release);
    json_set_integer(out, "position", name.position);
    json_set_integer(out, "pricing_version", name.pricing_version);
    json_set_integer(out, "search_revision", name.search_revision);
    json_set_integer(out, "plugin_stamp", (int64_t)name.plugin_stamp);
    json_set_integer(out, "popularity_version", name.popularity_version);
    json_set_integer(out, "holds_until", held->holds_until);
    json_set_string(out, "keys", keys_part);
    return out;
}

static json_object *settings_of(const view *source)
{
    const manifest *release = &source->release;
    json_object *out = json_object_new_object();
    char digits[2 * sizeof source->cursor_key + 1];

    json_set_string(out, "language", release->language);
    json_set_string(out, "currency", currency_name(release->currency).letters);
    json_set_integer(out, "is_records", release->schema.is_records);
    json_set_string(out, "fields", release->schema.declared);
    json_set_string(out, "time_zone", release->schema.time_zone);
    json_set_string(
        out, "cursor_key",
        sodium_bin2hex(digits, sizeof digits, source->cursor_key, sizeof source->cursor_key));
    return out;
}

/* Without rules, rates and deliveries: the prices are in the documents. */
static json_object *channels_of(const rule_book *book)
{
    json_object *out = json_object_new_object();
    json_object *channels = json_add_object(out, "channels");

    for (size_t i = 0; i < rule_book_channel_count(book); i++) {
        const channel *listed = rule_book_channel(book, i);

        if (listed->is_untaxed)
            continue; /* an undeclared `default`, which a replica's book has as well */

        json_object *described = json_add_object(channels, listed->name.data);

        json_set_string(described, "currency", currency_name(listed->currency).letters);
        json_set_integer(described, "decimals", listed->decimals);
        json_set_boolean(described, "public", listed->is_public);
        json_set_boolean(described, "tax_included", listed->includes_tax);
        json_set_slice(described, "time_zone", listed->zone_name);
    }
    return out;
}

static void add_search(control_draft *draft, catalog *target, const view *source)
{
    json_object *section = NULL;

    if (draft->outcome == STATUS_OK)
        draft->outcome =
            config_read_at(&section, target, SEARCH_SECTION, source->search_revision, draft->err);
    control_draft_add_json(draft, "search", section);
    for (size_t i = 0; i < source->plugins.count; i++) {
        const plugin *listed = &source->plugins.items[i];

        if (listed->file_text.length > 0)
            control_draft_add(draft, control_role("plugin", i).text, listed->file_text);
    }
}

/* [TEXT, SCORE, ...] */
static json_object *queries_of(const popularity_scores *scores)
{
    const score_list *learned = &scores->lists[SCORED_QUERIES];
    json_object *out = json_object_new_object();
    json_object *queries = json_add_array(out, "queries");

    json_set_integer(out, "scored_offers", scores->lists[SCORED_OFFERS].texts.count);
    for (uint32_t i = 0; i < learned->texts.count; i++) {
        json_object_array_add(queries, json_new_slice(dictionary_get(&learned->texts, i)));
        json_object_array_add(queries, json_object_new_int64(learned->scores[i]));
    }
    return out;
}

static void add_in_order(json_object *out, string_table *names)
{
    uint32_t *order = string_table_order(names);

    for (size_t i = 0; i < string_table_count(names); i++)
        json_object_array_add(out, json_new_slice(string_table_get(names, order[i])));
    free(order);
    string_table_clear(names);
}

/* A source whose last offer is gone is still one. */
static json_object *names_of(const view *source)
{
    engine *local = source->embedded;
    json_object *out = json_object_new_object();
    json_object *builtins = json_add_array(out, "builtins");
    string_table names = {0};
    arena pool = {0};
    slice_list attributes = local->functions->attribute_names(local, &pool);
    source_counts sources = local->functions->sources(local, &pool);

    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
        if (local->functions->has_field(local, field_builtin(id)))
            json_object_array_add(builtins, json_new_slice(field_builtin(id).name));
    }
    for (size_t i = 0; i < attributes.count; i++)
        string_table_add(&names, attributes.items[i]);
    add_in_order(json_add_array(out, "attributes"), &names);
    for (size_t i = 0; i < sources.count; i++)
        string_table_add(&names, sources.items[i].name);
    for (size_t i = 0; i < source->release.sources.count; i++)
        string_table_add(&names, source->release.sources.items[i].name);
    add_in_order(json_add_array(out, "sources"), &names);
    generation_list_stores(&names, embedded_generation(local));
    add_in_order(json_add_array(out, "locations"), &names);
    string_table_free(&names);
    arena_free(&pool);
    return out;
}

static void add_lexicon(control_draft *draft, sent_lexicon *sent, const lexicon *words, size_t at)
{
    numbered_role role = control_role("lexicon", at);
    buffer bytes = {0};

    if (sent->words == words && control_draft_reuse(draft, role.text, sent->part_name))
        return;
    lexicon_pack(&bytes, words);

    const char *name = control_draft_add(draft, role.text, buffer_slice(&bytes));

    if (name != NULL) {
        lexicon_retain((lexicon *)words);
        forget_lexicon(sent);
        *sent = (sent_lexicon){(lexicon *)words, memory_copy_string(name)};
    }
    buffer_free(&bytes);
}

void control_view_write(control_draft *draft, control_memory *kept, catalog *target,
                        const held_view *held)
{
    const view *source = held->source;
    const popularity_scores *scores = view_popularity_scores(source->popularity);
    lexicon_list words = source->embedded->functions->lexicons(source->embedded);

    control_draft_add_json(draft, "settings", settings_of(source));
    control_draft_add_json(draft, "channels", channels_of(source->prices));
    control_draft_add_json(draft, "names", names_of(source));
    add_search(draft, target, source);
    if (scores != NULL)
        control_draft_add_json(draft, "queries", queries_of(scores));
    for (size_t i = 0; i < words.count; i++)
        add_lexicon(draft, &kept->lexicons[i], words.items[i], i);
}
