/* Manifests as rows of the catalog's database. */
#include "store/manifest.h"

#include <inttypes.h>

static bool read_changes(manifest *out, json_object *row)
{
    json_object *files = json_member(row, "change_files");
    json_object *floors = json_member(row, "floors");

    out->folded_at = json_member_integer(row, "folded_at");
    for (size_t i = 0; i < json_length(files); i++) {
        file_name name;

        if (!file_name_parse(&name, json_slice(json_object_array_get_idx(files, i))))
            return false;
        VECTOR_PUSH(&out->change_files, name);
    }
    if (!json_object_is_type(floors, json_type_object))
        return false;
    json_object_object_foreach (floors, name, floor)
        manifest_set_removed_at(out, slice_of(name), json_object_get_int64(floor));
    return true;
}

field_schema manifest_row_schema(json_object *row)
{
    return (field_schema){json_member_integer(row, "is_records") != 0,
                          json_member_string(row, "fields"), json_member_string(row, "time_zone")};
}

static bool read_rows(manifest *out, json_object *row, json_object *sources)
{
    field_schema schema = manifest_row_schema(row);

    out->release = json_member_integer(row, "number");
    out->created_at = json_member_integer(row, "created_at");
    out->language = manifest_copy_string(out, json_member_string(row, "language"));
    out->currency = currency_parse(json_slice(json_member(row, "currency")));
    out->products_by = manifest_copy_string(out, json_member_string(row, "products_by"));
    out->private_fields = manifest_copy_string(out, json_member_string(row, "private_fields"));
    out->schema = field_schema_copy(&schema, &out->strings);
    out->is_sample = json_member_integer(row, "is_sample") != 0;
    out->cause = manifest_copy_string(out, json_member_string(row, "cause"));
    out->restores = json_member_integer(row, "restores");
    for (size_t i = 0; i < json_length(sources); i++) {
        json_object *source = json_object_array_get_idx(sources, i);
        file_name snapshot;

        if (!file_name_parse(&snapshot, json_slice(json_member(source, "snapshot"))))
            return false;
        manifest_set(out,
                     (manifest_source){json_slice(json_member(source, "source")), snapshot,
                                       json_member_integer(source, "imported_at")},
                     json_member_integer(source, "is_supplement") != 0);
    }
    return out->currency != CURRENCY_NONE && read_changes(out, row) &&
           file_name_parse(&out->generation, json_slice(json_member(row, "generation")));
}

status manifest_load(manifest *out, catalog *target, int64_t release, error *err)
{
    json_object *row = NULL;
    json_object *sources = NULL;
    status result = STATUS_OK;

    *out = (manifest){0};
    if (release == MANIFEST_LIVE)
        result = manifest_live_release(&release, target, err);
    if (result != STATUS_OK)
        return result;

    /* A release's sources never change and are only removed with it, so with the sources read first
     * a release that is still there afterwards is complete. */
    result =
        database_select(&sources, target->db,
                        SQL_WITH("SELECT listed.*, imported_at FROM release_sources AS listed"
                                 " JOIN snapshots ON file = snapshot WHERE release = ? ORDER BY 2",
                                 sql_integer(release)),
                        err);
    if (result == STATUS_OK)
        result = database_select_one(
            &row, target->db,
            SQL_WITH("SELECT * FROM releases WHERE number = ?", sql_integer(release)), err);
    if (row != NULL && !read_rows(out, row, sources))
        result = error_set(err, STATUS_CORRUPT, "%s/catalog.db is damaged at release %" PRId64,
                           target->folder, release);
    json_object_put(row);
    json_object_put(sources);
    return result;
}

status manifest_live_release(int64_t *out, catalog *target, error *err)
{
    json_object *row;
    status result =
        database_select_one(&row, target->db, SQL("SELECT max(number) AS live FROM releases"), err);

    *out = json_member_integer(row, "live");
    json_object_put(row);
    return result;
}

static status insert_sources(catalog *target, int64_t release, const manifest_sources *list,
                             bool are_supplements, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < list->count; i++)
        result = database_execute(target->db,
                                  SQL_WITH("INSERT INTO release_sources VALUES (?, ?, ?, ?)",
                                           sql_integer(release), sql_slice(list->items[i].name),
                                           sql_string(list->items[i].snapshot.text),
                                           sql_integer(are_supplements)),
                                  err);
    return result;
}

status manifest_update(catalog *target, const manifest *self, const string_table *index_files,
                       error *err)
{
    sql_value release = sql_integer(self->release);
    json_object *files = json_object_new_array();
    json_object *floors = json_object_new_object();

    for (size_t i = 0; i < self->change_files.count; i++)
        json_object_array_add(files, json_object_new_string(self->change_files.items[i].text));
    for (size_t i = 0; i < self->removed.count; i++)
        json_set_integer(floors, self->removed.items[i].name.data, self->removed.items[i].floor);

    const sql steps[] = {
        SQL_WITH("UPDATE releases SET (generation, folded_at, change_files, floors) = (?, ?, ?, ?)"
                 " WHERE number = ?",
                 sql_string(self->generation.text), sql_integer(self->folded_at), sql_json(files),
                 sql_json(floors), release),
        SQL_WITH("DELETE FROM index_files WHERE release = ?", release),
    };
    status result = database_execute_all(target->db, steps, COUNT_OF(steps), err);

    for (size_t i = 0; result == STATUS_OK && i < string_table_count(index_files); i++)
        result = database_execute(target->db,
                                  SQL_WITH("INSERT INTO index_files VALUES (?, ?)", release,
                                           sql_slice(string_table_get(index_files, i))),
                                  err);
    json_object_put(files);
    json_object_put(floors);
    return result;
}

status manifest_insert(catalog *target, const manifest *self, const string_table *index_files,
                       error *err)
{
    currency_code code = currency_name(self->currency);
    status result = database_execute(
        target->db,
        SQL_WITH(
            "INSERT INTO releases VALUES (?, ?, ?, ?, ?, ?, ?, ?, '', 0, '[]', '{}', ?, ?, ?, ?)",
            sql_integer(self->release), sql_integer(self->created_at), sql_string(self->language),
            sql_string(code.letters), sql_string(self->products_by), sql_integer(self->is_sample),
            sql_string(self->cause), sql_integer(self->restores), sql_string(self->private_fields),
            sql_integer(self->schema.is_records), sql_string(self->schema.declared),
            sql_string(self->schema.time_zone)),
        err);

    if (result != STATUS_OK ||
        (result = insert_sources(target, self->release, &self->sources, false, err)) != STATUS_OK ||
        (result = insert_sources(target, self->release, &self->supplements, true, err)) !=
            STATUS_OK)
        return result;
    return manifest_update(target, self, index_files, err);
}
