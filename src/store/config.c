#include "store/config.h"

#include "base/clock.h"

status config_read_at(json_object **out, catalog *target, const char *section, int64_t revision,
                      error *err)
{
    json_object *row;
    status result =
        database_select_one(&row, target->db,
                            SQL_WITH("SELECT value FROM config WHERE section = ? AND revision <= ?"
                                     " ORDER BY revision DESC LIMIT 1",
                                     sql_string(section), sql_integer(revision)),
                            err);

    *out = json_object_get(json_member(row, "value"));
    json_object_put(row);
    return result;
}

status config_read(json_object **out, catalog *target, const char *section, error *err)
{
    return config_read_at(out, target, section, INT64_MAX, err);
}

status config_section_revision(int64_t *out, catalog *target, const char *section, error *err)
{
    json_object *row;
    status result =
        database_select_one(&row, target->db,
                            SQL_WITH("SELECT max(revision) AS latest FROM config WHERE section = ?",
                                     sql_string(section)),
                            err);

    *out = json_member_integer(row, "latest");
    json_object_put(row);
    return result;
}

status config_read_all(json_object **out, catalog *target, error *err)
{
    json_object *rows;
    int64_t newest = 0;
    status result = database_select(
        &rows, target->db,
        SQL("SELECT section, revision, value FROM config WHERE (section, revision) IN"
            " (SELECT section, max(revision) FROM config GROUP BY section) ORDER BY section"),
        err);

    *out = NULL;
    if (result != STATUS_OK)
        return result;
    *out = json_object_new_object();
    json_set_integer(*out, "revision", 0); /* so that it comes first */
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i);
        json_object *value = json_member(row, "value");

        newest = MAXIMUM(newest, json_member_integer(row, "revision"));
        if (!slice_is(json_text(value), "{}"))
            json_object_object_add(*out, json_member_string(row, "section"),
                                   json_object_get(value));
    }
    json_set_integer(*out, "revision", newest);
    json_object_put(rows);
    return STATUS_OK;
}

status config_revision(int64_t *out, catalog *target, error *err)
{
    json_object *row;
    status result = database_select_one(&row, target->db,
                                        SQL("SELECT max(revision) AS revision FROM config"), err);

    *out = json_member_integer(row, "revision");
    json_object_put(row);
    return result;
}

status config_write(catalog *target, const config_edit *edit, const char *section,
                    json_object *value, error *err)
{
    return database_execute(target->db,
                            SQL_WITH("INSERT INTO config VALUES (?, ?, ?, ?, ?)",
                                     sql_string(section), sql_integer(edit->revision),
                                     sql_string(edit->author), sql_integer(clock_now()),
                                     sql_json(value)),
                            err);
}

status config_history(json_object **out, catalog *target, error *err)
{
    return database_select(
        out, target->db,
        SQL("SELECT revision, section, author,"
            " strftime('%Y-%m-%dT%H:%M:%SZ', created_at, 'unixepoch') AS created_at"
            " FROM config ORDER BY revision DESC, section"),
        err);
}
