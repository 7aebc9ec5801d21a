#include "publishing/control_access.h"

#include "store/config.h"
#include "store/manifest.h"

static json_object *add_keys(control_draft *draft, const char *data_folder, const catalog *target)
{
    json_object *rows = NULL;

    if (draft->outcome == STATUS_OK)
        draft->outcome = control_select(
            &rows, data_folder,
            SQL_WITH("SELECT id, hash, role, name, catalogs, channels, sources, filter, rate_limit,"
                     " expires_at FROM keys WHERE catalogs IS NULL"
                     " OR ? IN (SELECT value FROM json_each(catalogs)) ORDER BY id",
                     sql_string(target->name)),
            draft->err);
    control_draft_add_json(draft, "keys", json_object_get(rows));
    return rows;
}

/* The rest of the section has the cluster's credentials and the alerts' webhook. */
static void copy_schema(json_object *out, json_object *section)
{
    static const char *const members[] = {"kind", "fields", "time_zone"};

    for (size_t i = 0; i < COUNT_OF(members); i++) {
        if (json_member(section, members[i]) != NULL)
            json_object_object_add(out, members[i],
                                   json_object_get(json_member(section, members[i])));
    }
}

json_object *control_access_write(control_draft *draft, const char *data_folder, catalog *target)
{
    json_object *settings = json_object_new_object();
    json_object *api = NULL;
    json_object *of_catalog = NULL;
    json_object *keys = add_keys(draft, data_folder, target);
    manifest live = {0};

    if (draft->outcome == STATUS_OK &&
        control_draft_holds(draft, config_read(&api, target, "api", draft->err)) &&
        control_draft_holds(draft, config_read(&of_catalog, target, "catalog", draft->err)))
        draft->outcome = manifest_load(&live, target, MANIFEST_LIVE, draft->err);
    json_object_object_add(settings, "api", api != NULL ? api : json_object_new_object());
    copy_schema(json_add_object(settings, "catalog"), of_catalog);
    json_set_string(settings, "private_fields", live.private_fields);
    control_draft_add_json(draft, "settings", settings);
    manifest_free(&live);
    json_object_put(of_catalog);
    return keys;
}

void control_pages_write(control_draft *draft, catalog *target)
{
    for (int part = 0; draft->outcome == STATUS_OK && part < CONTROL_PAGE_PARTS; part++) {
        json_object *rows;

        draft->outcome = database_select(
            &rows, target->db,
            SQL_WITH("SELECT rowid, * FROM pages WHERE rowid % ? = ? ORDER BY rowid",
                     sql_integer(CONTROL_PAGE_PARTS), sql_integer(part)),
            draft->err);
        if (json_length(rows) > 0)
            control_draft_add_json(draft, control_role("pages", (uint64_t)part).text, rows);
        else
            json_object_put(rows);
    }
}
