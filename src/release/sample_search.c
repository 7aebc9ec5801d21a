#include "release/sample_search.h"

#include "store/config.h"

#define SECTION "search"

/* With its space, it is no user's name. */
#define SAMPLE_AUTHOR "aisle demo"

static status write_section(catalog *target, json_object *section, const char *author, error *err)
{
    config_edit edit = {.author = author};
    status result = config_revision(&edit.revision, target, err);

    edit.revision++;
    return result == STATUS_OK ? config_write(target, &edit, SECTION, section, err) : result;
}

static status install(catalog *target, json_object *section, error *err)
{
    json_object *stored;
    status result = config_read(&stored, target, SECTION, err);
    bool is_free = stored == NULL || json_object_object_length(stored) == 0;

    json_object_put(stored);
    if (result != STATUS_OK || !is_free)
        return result;
    return write_section(target, section, SAMPLE_AUTHOR, err);
}

status sample_search_install(catalog *target, json_object *section, error *err)
{
    status result = database_begin(target->db, err);

    if (result != STATUS_OK)
        return result;
    return database_end(target->db, install(target, section, err), err);
}

static bool remove_entry(json_object *list, json_object *entry)
{
    for (size_t i = 0; i < json_length(list); i++) {
        if (json_object_equal(json_object_array_get_idx(list, i), entry))
            return json_object_array_del_idx(list, i, 1) == 0;
    }
    return false;
}

/* False if the section has none of the sample's entries. */
static bool remove_entries(json_object *section, json_object *sample)
{
    bool has_changed = false;

    json_object_object_foreach (sample, name, entries) {
        json_object *list = json_member(section, name);

        for (size_t i = 0; i < json_length(entries); i++)
            has_changed |= remove_entry(list, json_object_array_get_idx(entries, i));
        if (json_object_is_type(list, json_type_array) && json_length(list) == 0)
            json_object_object_del(section, name);
    }
    return has_changed;
}

status sample_search_drop(catalog *target, error *err)
{
    json_object *stored = NULL;
    json_object *installed;
    status result =
        database_select_one(&installed, target->db,
                            SQL("SELECT value FROM config WHERE section = '" SECTION "'"
                                " AND author = '" SAMPLE_AUTHOR "' ORDER BY revision DESC LIMIT 1"),
                            err);

    if (installed != NULL && (result = config_read(&stored, target, SECTION, err)) == STATUS_OK &&
        remove_entries(stored, json_member(installed, "value")))
        result = write_section(target, stored, "import", err);
    json_object_put(installed);
    json_object_put(stored);
    return result;
}
