#include "release/apply.h"

#include "base/json_check.h"
#include "base/json_members.h"
#include "events/event_settings.h"
#include "release/api_section.h"
#include "release/catalog_config.h"
#include "release/config_changes.h"
#include "release/pricing_preview.h"
#include "release/pricing_section.h"
#include "release/pricing_warnings.h"
#include "release/privacy_config.h"
#include "release/publish.h"
#include "release/schema_config.h"
#include "release/search_section.h"
#include "release/sources.h"
#include "search/search_settings.h"
#include "store/config.h"

#include <inttypes.h>

enum { MOST_ATTEMPTS = 20 };

static const config_section sections[] = {
    {"catalog", catalog_config_check, catalog_config_preview, .edit = catalog_config_edit},
    {"sources", sources_section_check, sources_section_preview, .record = sources_section_record,
     .read = sources_section_read},
    {"pricing", pricing_section_check, pricing_section_preview, .record = pricing_section_record},
    {SEARCH_SECTION, .check = search_settings_check, .preview = search_section_preview},
    {"api", api_section_check, api_section_preview, .edit = privacy_config_edit},
    {EVENTS_SECTION, .check = event_settings_check},
};

typedef struct apply_job {
    const apply_options *options;
    int64_t revision; /* that the changes were worked out on */
    bool is_overtaken;
    bool changes_schema;
    json_object *pricing_before; /* outlives the attempt, if the document has that section */
    section_change changes[COUNT_OF(sections)]; /* `after` is NULL for one that was not given */
} apply_job;

/* A name with nothing under it empties its section. The caller puts the result. */
static json_object *given_section(json_object *document, const char *name)
{
    json_object *section;

    if (!json_object_object_get_ex(document, name, &section))
        return NULL;
    return section != NULL ? json_object_get(section) : json_object_new_object();
}

status apply_check(json_object *document, const catalog_address *address,
                   live_source_check check_live, error *err)
{
    json_rule members[COUNT_OF(sections) + 2] = {{"revision", .kind = RULE_INTEGER}};

    if (!json_object_is_type(document, json_type_object))
        return error_set(err, STATUS_INVALID,
                         "there are no sections; write them like `catalog: {language: de}`");
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        members[i + 1].name = sections[i].name;

    status result = json_check_members(document, members, "", err);

    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(sections); i++) {
        json_object *section = given_section(document, sections[i].name);

        if (section != NULL)
            result = sections[i].check(section, err);
        json_object_put(section);
    }
    if (result == STATUS_OK)
        result = sources_section_check_live(json_member(document, "sources"), check_live, err);
    return result == STATUS_OK ? schema_config_check_sections(document, address, err) : result;
}

static bool differs(const section_change *change)
{
    return change->after != NULL && !config_values_equal(change->before, change->after);
}

static status preview_section(json_object *listed, section_change *change,
                              const config_section *section, const manifest *live, error *err)
{
    status result = section->read != NULL
                        ? section->read(&change->before, change->target, err)
                        : config_read(&change->before, change->target, section->name, err);

    if (change->before == NULL)
        change->before = json_object_new_object();
    json_set_string(listed, "section", section->name);
    json_set_string(listed, "status", differs(change) ? "changed" : "unchanged");
    config_changes_list(json_add_array(listed, "changes"), section->name, change->before,
                        change->after);

    json_object *effects = json_add_array(listed, "effects");

    if (result == STATUS_OK && section->preview != NULL)
        result = section->preview(effects, change, live, err);
    return result;
}

static status preview(json_object *listed, apply_job *job, catalog *target, const manifest *live,
                      error *err)
{
    json_object *expected = json_member(job->options->document, "revision");
    status result = config_revision(&job->revision, target, err);

    if (result == STATUS_OK && expected != NULL && json_object_get_int64(expected) != job->revision)
        return error_set(err, STATUS_CONFLICT,
                         "revision %s is stale: the configuration is at revision %" PRId64
                         "; make your change to what `aisle config` prints now, or remove "
                         "`revision` to overwrite it",
                         json_object_get_string(expected), job->revision);
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(sections); i++) {
        section_change *change = &job->changes[i];

        *change = (section_change){target, job->options, NULL,
                                   given_section(job->options->document, sections[i].name)};
        if (change->after != NULL)
            result = preview_section(json_append_object(listed), change, &sections[i], live, err);
    }
    return result;
}

static status edit_manifest(manifest *next, void *context, error *err)
{
    apply_job *job = context;
    const field_schema before = next->schema;
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(sections); i++) {
        if (next->release > 0 && job->changes[i].after != NULL && sections[i].edit != NULL)
            result = sections[i].edit(next, &job->changes[i], err);
    }
    job->changes_schema = !field_schema_equals(&before, &next->schema);
    return result;
}

static status record_sections(catalog *target, void *context, error *err)
{
    apply_job *job = context;
    const config_edit edit = {job->revision + 1, job->options->author};
    int64_t revision;
    status result = config_revision(&revision, target, err);

    job->is_overtaken = result == STATUS_OK && revision != job->revision;
    if (job->is_overtaken)
        return error_set(err, STATUS_CONFLICT, "others keep changing the configuration; try again");
    for (size_t i = 0; result == STATUS_OK && i < COUNT_OF(sections); i++) {
        const section_change *change = &job->changes[i];

        if (differs(change)) {
            result = config_write(target, &edit, sections[i].name, change->after, err);
            job->revision = edit.revision;
        }
        if (result == STATUS_OK && change->after != NULL && sections[i].record != NULL)
            result = sections[i].record(change, err);
    }
    return result;
}

static status attempt(json_object *report, apply_job *job, catalog *target, error *err)
{
    const release_change change = {.edit = edit_manifest,
                                   .record = record_sections,
                                   .context = job,
                                   .cause = "configuration",
                                   .changes_pricing =
                                       json_member(job->options->document, "pricing") != NULL,
                                   .progress = job->options->progress};
    json_object *listed = json_object_new_array();
    workspace staged = {0};
    manifest live = {0};
    status result;

    if ((result = manifest_load(&live, target, MANIFEST_LIVE, err)) == STATUS_OK &&
        (result = preview(listed, job, target, &live, err)) == STATUS_OK &&
        !job->options->is_dry_run && (result = workspace_open(&staged, target, err)) == STATUS_OK) {
        manifest_free(&live);
        result = release_publish(&live, target, &staged, &change, err);
    }
    json_set_integer(report, "revision", job->revision);
    json_object_object_add(report, "release",
                           live.release > 0 ? json_object_new_int64(live.release) : NULL);
    json_set_boolean(report, "dry_run", job->options->is_dry_run);
    json_object_object_add(report, "sections", listed);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (strcmp(sections[i].name, "pricing") == 0)
            job->pricing_before = json_object_get(job->changes[i].before);
        json_object_put(job->changes[i].before);
        json_object_put(job->changes[i].after);
    }
    workspace_close(&staged);
    manifest_free(&live);
    return result;
}

static status settle_sources(json_object *report, const catalog_address *address,
                             const apply_options *options, error *err)
{
    json_object *settled;
    status result = import_settle(&settled, address, "configuration", options->progress, err);

    if (result != STATUS_OK) {
        error_prefix(err, "the configuration is stored, and the next import will act on it: ");
        return result;
    }
    json_share_member(report, settled, "release");
    json_share_member(report, settled, "sources");
    if (json_member(settled, "webhook_error") != NULL)
        json_set_string(report, "webhook_error", json_member_string(settled, "webhook_error"));
    json_object_put(settled);
    return STATUS_OK;
}

static status preview_prices(json_object *report, const catalog_address *address,
                             const apply_options *options, error *err)
{
    const preview_options wanted = {given_section(options->document, "pricing"),
                                    .at = options->preview_at};
    json_object *found = NULL;
    status result = STATUS_OK;

    if (wanted.section != NULL && json_member(report, "release") != NULL) {
        result = pricing_preview(&found, address, &wanted, err);
        json_object_object_add(report, "preview", found);
    }
    json_object_put(wanted.section);
    return result;
}

static void warn_of_prices(json_object *report, const catalog_address *address,
                           const apply_options *options, json_object *before)
{
    const warning_options wanted = {before, given_section(options->document, "pricing"),
                                    options->is_dry_run, options->preview_at, NULL};

    if (wanted.after != NULL && json_member(report, "release") != NULL)
        pricing_warn(json_add_array(report, "warnings"), address, &wanted);
    json_object_put(wanted.after);
}

status apply_run(json_object **report, const catalog_address *address, const apply_options *options,
                 error *err)
{
    catalog *target;
    status result;

    *report = NULL;
    if ((result = apply_check(options->document, address, options->check_live, err)) != STATUS_OK ||
        (result = catalog_open(&target, address->data_folder, slice_of(address->name),
                               CATALOG_CREATE, err)) != STATUS_OK)
        return result;

    json_object *made = json_object_new_object();
    json_object *pricing_before = NULL;
    bool restages = json_object_object_get_ex(options->document, "sources", NULL);

    for (int attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
        apply_job job = {.options = options};

        result = attempt(made, &job, target, err);
        json_object_put(pricing_before);
        pricing_before = job.pricing_before;
        restages |= job.changes_schema;
        if (!job.is_overtaken)
            break;
    }
    if (result == STATUS_OK && !options->is_dry_run && restages)
        result = settle_sources(made, address, options, err);
    if (result == STATUS_OK && options->is_dry_run)
        result = preview_prices(made, address, options, err);
    if (result == STATUS_OK)
        warn_of_prices(made, address, options, pricing_before);
    json_object_put(pricing_before);
    *report = result == STATUS_OK ? json_object_get(made) : NULL;
    json_object_put(made);
    catalog_close(target);
    return result;
}
