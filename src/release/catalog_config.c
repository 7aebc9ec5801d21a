#include "release/catalog_config.h"

#include "base/json_check.h"
#include "base/json_members.h"
#include "base/variables.h"
#include "model/product.h"
#include "opensearch/cluster_settings.h"
#include "release/privacy_config.h"
#include "release/schema_config.h"
#include "store/config.h"
#include "text/language.h"

enum { MOST_KEPT_RELEASES = 100000, MOST_HELD_DAYS = 3650, MOST_UNMERGED = 1000000 };

/* A list becomes its items with commas. *out is NULL if the setting is absent. */
static status read_text(const char **out, json_object *value, arena *pool, error *err)
{
    buffer joined = {0};
    const char *text = json_object_get_string(value);

    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_length(value); i++)
            buffer_printf(&joined, "%s%s", i > 0 ? "," : "",
                          json_object_get_string(json_object_array_get_idx(value, i)));
        text = buffer_string(&joined);
    }

    status result = variables_expand(out, text, pool, err);

    buffer_free(&joined);
    return result;
}

static status set_language(manifest *next, const char *text, error *err)
{
    catalog_settings given = {.language = text};
    status result = catalog_settings_check(&given, &next->strings, err);

    next->language = given.language;
    return result;
}

static status set_grouping(manifest *next, const char *text, error *err)
{
    catalog_settings given = {.products_by = text};
    status result = catalog_settings_check(&given, &next->strings, err);

    next->products_by = given.products_by;
    return result;
}

static status set_currency(manifest *next, const char *text, error *err)
{
    if ((next->currency = currency_parse(slice_of(text))) != CURRENCY_NONE)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "\"%.*s\" is not a currency; use a code such as EUR",
                     SLICE_ARGUMENTS(slice_excerpt(slice_of(text))));
}

/* The settings that a release carries. One that is taken out of the section goes back to its
 * default, and one that never was in it stays as the first import set it. */
static const struct {
    const char *name;
    const char *fallback;
    status (*set)(manifest *next, const char *text, error *err);
} carried[] = {
    {"language", LANGUAGE_DEFAULT, set_language},
    {"currency", NULL, set_currency},
    {"products_by", PRODUCTS_BY_DEFAULT, set_grouping},
};

/* Only a manifest that has had an import has a language. */
static status set_schema(manifest *next, json_object *section, error *err)
{
    bool was_records = next->schema.is_records;
    status result = schema_config_read(&next->schema, section, &next->strings, err);

    if (result == STATUS_OK && next->language != NULL)
        result = schema_config_keep_kind(&next->schema, was_records, err);
    if (next->schema.is_records && json_member(section, "currency") == NULL)
        next->currency = CURRENCY_XXX;
    return result;
}

status catalog_config_edit(manifest *next, const section_change *change, error *err)
{
    if (set_schema(next, change->after, err) != STATUS_OK)
        return STATUS_INVALID;
    for (size_t i = 0; i < COUNT_OF(carried); i++) {
        const char *name = carried[i].name;
        const char *text;
        status result = read_text(&text, json_member(change->after, name), &next->strings, err);

        if (text == NULL && json_member(change->before, name) != NULL)
            text = carried[i].fallback;
        if (result == STATUS_OK && text != NULL)
            result = carried[i].set(next, text, err);
        if (result != STATUS_OK) {
            error_prefix(err, "catalog.%s: ", name);
            return result;
        }
    }
    return STATUS_OK;
}

static status check_secret(json_object *value, error *err)
{
    return variables_check(json_slice(value), err);
}

static status check_url(json_object *value, error *err)
{
    slice url = json_slice(value);

    if (slice_starts_with(url, SLICE("http://")) || slice_starts_with(url, SLICE("https://")) ||
        slice_starts_with(url, SLICE("${")))
        return variables_check(url, err);
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" is not a URL; start it with https:// or http://",
                     SLICE_ARGUMENTS(slice_excerpt(url)));
}

status catalog_config_check(json_object *section, error *err)
{
    static const char *const kinds[] = {"offers", "records", NULL};
    static const json_rule text = {.kind = RULE_TEXT};
    static const json_rule webhook[] = {
        {"url", RULE_TEXT, .is_required = true, .check = check_url},
        {"secret", RULE_TEXT, .check = check_secret},
        {0},
    };
    static const json_rule members[] = {
        {"kind", RULE_TEXT, .choices = kinds},
        {.name = "fields"},
        {.name = "engine"},
        {"time_zone", .kind = RULE_TEXT},
        {"language", .kind = RULE_TEXT},
        {"currency", .kind = RULE_TEXT},
        {"products_by", RULE_LIST, .each = &text, .takes_one = true},
        {"keep_releases", RULE_INTEGER, .least = FEWEST_KEPT_RELEASES, .most = MOST_KEPT_RELEASES},
        {"keep_held_days", RULE_INTEGER, .least = 1, .most = MOST_HELD_DAYS},
        {"merge_after", RULE_INTEGER, .least = 1, .most = MOST_UNMERGED},
        {"webhook", RULE_OBJECT, .members = webhook},
        {0},
    };
    manifest trial = {0};
    status result = json_check_members(section, members, "catalog", err);

    if (result == STATUS_OK)
        result = cluster_settings_check(json_member(section, "engine"), err);
    if (result == STATUS_OK)
        result = catalog_config_edit(&trial, &(section_change){.after = section}, err);
    manifest_free(&trial);
    return result;
}

static void tell_change(json_object *effects, const char *name, const char *before,
                        const char *after, const char *consequence)
{
    if (strcmp(before, after) == 0)
        return;

    char *sentence = string_format("%s goes from %s to %s: %s.", name, before, after, consequence);

    json_object_array_add(effects, json_object_new_string(sentence));
    free(sentence);
}

/* Nothing tells the replicas, which would go on taking a key that is revoked later. */
static void tell_of_leaving(json_object *effects, const section_change *change)
{
    json_object *before = json_member(change->before, "engine");
    json_object *after = json_member(change->after, "engine");

    if (!cluster_is_named(before))
        return;

    arena pool = {0};
    const slice name = slice_of(change->target->name);
    const char *alias = cluster_alias(before, name, &pool);

    if (!cluster_is_named(after) || strcmp(alias, cluster_alias(after, name, &pool)) != 0)
        json_object_array_add(
            effects, json_object_new_string(arena_printf(
                         &pool,
                         "The indexes %s.* stay in the cluster. Replicas go on serving them, with "
                         "today's prices and keys, until you delete %s.control.",
                         alias, alias)));
    arena_free(&pool);
}

status catalog_config_preview(json_object *effects, const section_change *change,
                              const manifest *live, error *err)
{
    const char *reindexed =
        live->schema.is_records ? "every record is indexed again" : "every offer is indexed again";
    manifest next = {0};

    if (live->release == 0)
        return STATUS_OK;
    tell_of_leaving(effects, change);
    manifest_copy(&next, live);

    status result = catalog_config_edit(&next, change, err);

    if (result == STATUS_OK) {
        tell_change(effects, "The language", live->language, next.language, reindexed);
        tell_change(effects, "The grouping", live->products_by, next.products_by, reindexed);
        tell_change(effects, "The currency",
                    live->currency != CURRENCY_XXX ? currency_name(live->currency).letters : "none",
                    next.currency != CURRENCY_XXX ? currency_name(next.currency).letters : "none",
                    next.schema.is_records
                        ? "new amounts that name no currency take it"
                        : "offers in another currency are hidden for want of a rate");
        if (!field_schema_equals(&live->schema, &next.schema))
            json_object_array_add(
                effects,
                json_object_new_string(
                    "The fields' types change: every source is read again from what is stored."));
    }
    manifest_free(&next);
    return result;
}

status catalog_config_start(manifest *fresh, catalog *target, error *err)
{
    section_change stored = {0};
    status result = config_read(&stored.after, target, "catalog", err);

    if (result == STATUS_OK)
        result = catalog_config_edit(fresh, &stored, err);
    json_object_put(stored.after);
    return result == STATUS_OK ? privacy_config_start(fresh, target, err) : result;
}

status catalog_config_terms(record_terms *out, catalog *target, arena *pool, error *err)
{
    manifest fresh = {0};
    json_object *row;
    status result = database_select_one(&row, target->db,
                                        SQL("SELECT currency, is_records, fields, time_zone"
                                            " FROM releases ORDER BY number DESC LIMIT 1"),
                                        err);

    if (row != NULL) {
        fresh.currency = currency_parse(json_slice(json_member(row, "currency")));
        fresh.schema = manifest_row_schema(row);
    } else if (result == STATUS_OK) {
        result = catalog_config_start(&fresh, target, err);
    }
    *out = (record_terms){fresh.currency, field_schema_copy(&fresh.schema, pool)};
    json_object_put(row);
    manifest_free(&fresh);
    return result;
}

static status check_agreement(const char *name, const char *configured, const char *given,
                              error *err)
{
    if (configured == NULL || given == NULL || strcmp(configured, given) == 0)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "the configuration sets catalog.%s to %s; to have %s, change it there with "
                     "`aisle apply`",
                     name, configured, given);
}

status catalog_config_allows(catalog *target, const catalog_settings *given, error *err)
{
    if (given->language == NULL && given->products_by == NULL)
        return STATUS_OK;

    manifest configured = {0};
    status result = catalog_config_start(&configured, target, err);

    if (result == STATUS_OK && configured.schema.is_records && given->products_by != NULL)
        result = error_set(err, STATUS_INVALID,
                           "records are not grouped into products; leave out --products-by");
    if (result == STATUS_OK)
        result = check_agreement("language", configured.language, given->language, err);
    if (result == STATUS_OK)
        result = check_agreement("products_by", configured.products_by, given->products_by, err);
    manifest_free(&configured);
    return result;
}

static const char *copy_text(json_object *object, const char *name, arena *pool)
{
    json_object *value = json_member(object, name);

    return value != NULL ? arena_copy(pool, json_slice(value)).data : NULL;
}

status catalog_config_read(catalog_config *out, catalog *target, arena *pool, error *err)
{
    json_object *section;
    status result = config_read(&section, target, "catalog", err);

    *out = (catalog_config){
        .keep_releases = json_member_integer_or(section, "keep_releases", DEFAULT_KEPT_RELEASES),
        .keep_held_days = json_member_integer_or(section, "keep_held_days", DEFAULT_KEEP_HELD_DAYS),
        .merge_after = json_member_integer(section, "merge_after"),
        .webhook_url = copy_text(json_member(section, "webhook"), "url", pool),
        .webhook_secret = copy_text(json_member(section, "webhook"), "secret", pool),
    };
    json_object_put(section);
    return result;
}
