/* The section `sources` of the configuration. Imports change it too, so the table of sources is its
 * stored form. */
#include "release/source_config.h"
#include "release/source_state.h"
#include "release/sources.h"

status sources_section_check(json_object *section, error *err)
{
    status result = STATUS_OK;

    if (!json_object_is_type(section, json_type_object))
        return error_set(
            err, STATUS_INVALID,
            "sources: give each source under its name, as in `acme: {path: acme.csv}`");
    json_object_object_foreach (section, name, settings) {
        char *path = string_format("sources.%s", name);

        if (result == STATUS_OK &&
            (result = name_check("source", slice_of(name), err)) != STATUS_OK)
            error_prefix(err, "sources: ");
        if (result == STATUS_OK && settings != NULL && !source_config_is_live(settings))
            result = source_config_check(settings, path, err);
        free(path);
    }
    return result;
}

status sources_section_check_live(json_object *section, live_source_check check, error *err)
{
    status result = STATUS_OK;

    if (section == NULL)
        return STATUS_OK;
    json_object_object_foreach (section, name, settings) {
        char *path = string_format("sources.%s", name);

        if (result == STATUS_OK && source_config_is_live(settings))
            result = check(settings, path, err);
        free(path);
    }
    return result;
}

status sources_section_read(json_object **out, catalog *target, error *err)
{
    json_object *rows;
    status result = database_select(
        &rows, target->db,
        SQL("SELECT name, settings FROM sources WHERE NOT is_retired ORDER BY name"), err);

    *out = json_object_new_object();
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);

        json_object_object_add(*out, json_member_string(row, "name"),
                               json_object_get(json_member(row, "settings")));
    }
    json_object_put(rows);
    return result;
}

static bool has_name(json_object *section, const char *name)
{
    return json_object_object_get_ex(section, name, NULL) != 0;
}

static void tell(json_object *effects, const char *name, const char *what)
{
    char *sentence = string_format("The source %s %s.", name, what);

    json_object_array_add(effects, json_object_new_string(sentence));
    free(sentence);
}

static bool stages_alike(json_object *left, json_object *right)
{
    json_object *of_left = source_config_for_staging(left);
    json_object *of_right = source_config_for_staging(right);
    bool alike = json_object_equal(of_left, of_right) != 0;

    json_object_put(of_left);
    json_object_put(of_right);
    return alike;
}

status sources_section_preview(json_object *effects, const section_change *change,
                               const manifest *live, error *err)
{
    json_object_object_foreach (change->before, name, settings) {
        bool is_live = manifest_snapshot(live, slice_of(name)) != NULL;
        bool is_followed = source_config_is_live(settings);

        if (!has_name(change->after, name) && !change->options->prunes)
            return error_set(
                err, STATUS_CONFLICT,
                "sources: the source %s would be dropped; to keep it, list it as "
                "`%s: {}`, or with its settings as `aisle config` prints them. --prune "
                "deletes its offers instead, and written ones for good",
                name, name);
        if (is_live && source_config_is_live(json_member(change->after, name)))
            return error_set(err, STATUS_CONFLICT,
                             "sources: the source %s has an imported feed; run `aisle sources "
                             "remove %s` first, or give the live source another name",
                             name, name);
        if (!has_name(change->after, name))
            tell(effects, name,
                 is_live || is_followed ? "is dropped, with all that it gave" : "is dropped");
        else if (is_live && !stages_alike(settings, json_member(change->after, name)))
            tell(effects, name, "is rebuilt from its stored feed, and meets its guards");
    }
    json_object_object_foreach (change->after, added, its_settings) {
        if (!has_name(change->before, added))
            tell(effects, added,
                 source_config_is_live(its_settings)
                     ? "is new, and is followed by `aisle serve`"
                     : "is new, and waits for `aisle import` or its schedule");
    }
    return STATUS_OK;
}

status sources_section_record(const section_change *change, error *err)
{
    json_object *none = json_object_new_object();
    status result = STATUS_OK;

    json_object_object_foreach (change->before, old, old_settings) {
        (void)old_settings;
        if (result == STATUS_OK && !has_name(change->after, old))
            result = source_retire(change->target, old, err);
    }
    json_object_object_foreach (change->after, name, settings) {
        if (result == STATUS_OK)
            result = source_settings_write(change->target, name, settings != NULL ? settings : none,
                                           err);
    }
    json_object_put(none);
    return result;
}

void config_anchor_paths(json_object *paths, const char *folder)
{
    for (size_t i = 0; json_object_is_type(paths, json_type_array) && i < json_length(paths); i++)
        config_anchor_paths(json_object_array_get_idx(paths, i), folder);
    if (!json_object_is_type(paths, json_type_string))
        return;

    const char *path = json_object_get_string(paths);

    if (path[0] != '/' && !slice_starts_with(slice_of(path), SLICE("${"))) {
        char *anchored = string_format(
            "%s/%s", folder, path + (slice_starts_with(slice_of(path), SLICE("./")) ? 2 : 0));

        json_object_set_string(paths, anchored);
        free(anchored);
    }
}

void sources_section_anchor(json_object *document, const char *folder)
{
    json_object *section = json_member(document, "sources");

    if (section == NULL)
        return;
    json_object_object_foreach (section, name, settings) {
        (void)name;
        config_anchor_paths(json_member(settings, "path"), folder);
        config_anchor_paths(json_member(settings, "ca_file"), folder);
    }
}
