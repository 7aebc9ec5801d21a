#include "release/api_section.h"

#include "base/clock.h"
#include "release/field_notes.h"
#include "release/flag_config.h"
#include "release/privacy_config.h"
#include "search/shape_settings.h"

status api_section_check(json_object *section, error *err)
{
    static const json_rule members[] = {
        {"public", .kind = RULE_BOOLEAN},
        {.name = "private_fields"},
        {.name = "public_fields"},
        SHAPE_SETTINGS_MEMBERS,
        {0},
    };
    status result = json_check_members(section, members, "api", err);

    return result == STATUS_OK ? shape_settings_check(section, err) : result;
}

static void note_listed(json_object *effects, const view *live, const char *naming,
                        json_object *names)
{
    buffer name = {0};

    for (size_t i = 0; i < listed_count(names); i++) {
        buffer_clear(&name);
        field_write_name(&name, json_slice(listed_item(names, i)));
        field_notes_add(effects, live, naming,
                        field_schema_resolve(&live->release.schema, buffer_slice(&name)));
    }
    buffer_free(&name);
}

static void note_hidden_fields(json_object *effects, const section_change *change)
{
    json_object *private_names = json_member(change->after, "private_fields");
    json_object *under_flags = flag_config_list(change->after, "fields");
    view *live = NULL;
    error unused;

    /* An index that does not open is no reason to refuse the section. */
    if (listed_count(private_names) + listed_count(under_flags) > 0 &&
        view_open(&live, change->target, VIEW_LIVE, NULL, &unused) == STATUS_OK) {
        note_listed(effects, live, "private_fields", private_names);
        note_listed(effects, live, "A flag", under_flags);
    }
    view_release(live);
    json_object_put(under_flags);
}

static status note_ended_default(json_object *effects, json_object *section, error *err)
{
    shape_settings *shapes;
    status result = shape_settings_compile(&shapes, section, err);
    const response_version *usual = shapes != NULL ? shapes->default_version : NULL;

    if (usual != NULL && usual->sunset_at != 0 && usual->sunset_at <= clock_now())
        json_object_array_add(
            effects, json_object_new_string("The default version is past its sunset: every "
                                            "request that names no other gets 410."));
    shape_settings_release(shapes);
    return result;
}

status api_section_preview(json_object *effects, const section_change *change, const manifest *live,
                           error *err)
{
    status result;

    if ((result = privacy_config_preview(effects, change, live, err)) != STATUS_OK ||
        (result = flag_config_audit_rules(effects, change, err)) != STATUS_OK)
        return result;
    if (live->release > 0)
        note_hidden_fields(effects, change);
    return note_ended_default(effects, change->after, err);
}
