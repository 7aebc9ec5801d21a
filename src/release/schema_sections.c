/* The parts of a configuration whose meaning turns on the catalog's schema. */
#include "feed/stage.h"
#include "release/privacy_config.h"
#include "release/schema_config.h"
#include "release/source_config.h"
#include "release/sources.h"
#include "search/search_settings.h"
#include "store/config.h"

static status check_sources(json_object *section, const field_schema *schema, error *err)
{
    status result = STATUS_OK;

    if (section == NULL)
        return STATUS_OK;
    json_object_object_foreach (section, name, settings) {
        if (settings == NULL || result != STATUS_OK)
            continue;

        json_object *bearing = source_config_is_live(settings)
                                   ? source_config_for_records(settings)
                                   : source_config_for_staging(settings);

        if ((result = stage_check_settings(bearing, schema, err)) != STATUS_OK)
            error_prefix(err, "sources.%s: ", name);
        json_object_put(bearing);
    }
    return result;
}

static status check_search(json_object *section, const field_schema *schema, error *err)
{
    search_settings *compiled = NULL;
    status result = section != NULL
                        ? search_settings_compile(&compiled, section, LANGUAGE_DEFAULT, schema, err)
                        : STATUS_OK;

    search_settings_release(compiled);
    return result;
}

static status check_pricing(json_object *section, const field_schema *schema, error *err)
{
    if (!schema->is_records || section == NULL || json_object_object_length(section) == 0)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "pricing: a catalog of records has no prices, channels or deliveries; leave "
                     "the section empty, or use a catalog of offers");
}

static status check_kind(catalog *target, const field_schema *schema, error *err)
{
    manifest live;
    status result = manifest_load(&live, target, MANIFEST_LIVE, err);

    if (result == STATUS_OK && live.release > 0)
        result = schema_config_keep_kind(schema, live.schema.is_records, err);
    manifest_free(&live);
    return result;
}

/* The document's, else if `wants_stored` the catalog's. The caller puts *out. */
static status find_section(json_object **out, json_object *document, catalog *target,
                           const char *name, bool wants_stored, error *err)
{
    *out = json_object_get(json_member(document, name));
    if (target == NULL || !wants_stored || json_object_object_get_ex(document, name, NULL))
        return STATUS_OK;
    return strcmp(name, "sources") == 0 ? sources_section_read(out, target, err)
                                        : config_read(out, target, name, err);
}

status schema_config_check_sections(json_object *document, const catalog_address *address,
                                    error *err)
{
    static const struct {
        const char *name;
        status (*check)(json_object *section, const field_schema *schema, error *err);
    } checks[] = {{"sources", check_sources},
                  {SEARCH_SECTION, check_search},
                  {"pricing", check_pricing},
                  {"api", privacy_config_check}};
    bool may_change = json_object_object_get_ex(document, "catalog", NULL);
    json_object *section = NULL;
    catalog *target = NULL;
    field_schema schema;
    arena pool = {0};
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    if (result == STATUS_OK || result == STATUS_NOT_FOUND)
        result = find_section(&section, document, target, "catalog", true, err);
    if (result == STATUS_OK)
        result = schema_config_read(&schema, section, &pool, err);
    if (result == STATUS_OK && may_change && target != NULL)
        result = check_kind(target, &schema, err);
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(checks); i++) {
        json_object_put(section);
        result = find_section(&section, document, target, checks[i].name, may_change, err);
        if (result == STATUS_OK)
            result = checks[i].check(section, &schema, err);
    }
    json_object_put(section);
    catalog_close(target);
    arena_free(&pool);
    return result;
}
