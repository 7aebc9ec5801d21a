#include "replica/mirror_store.h"

#include "publishing/control_access.h"
#include "store/config.h"

enum { MOST_COLUMNS = 16 };

static sql_value value_of(json_object *cell, bool is_json)
{
    if (cell == NULL || is_json)
        return sql_json(cell);
    return json_object_is_type(cell, json_type_int) ? sql_integer(json_object_get_int64(cell))
                                                    : sql_slice(json_slice(cell));
}

/* `columns` are the row's members, with commas. A row that has the same unique value goes. */
static status put_row(database *db, const char *table, const char *columns, json_object *row,
                      error *err)
{
    sql_value values[MOST_COLUMNS];
    size_t count = 0;
    buffer statement = {0};

    buffer_printf(&statement, "REPLACE INTO %s (%s) VALUES (", table, columns);
    for (slice rest = slice_of(columns), column; slice_split(&column, &rest, ',');) {
        char *name = string_format("%.*s", SLICE_ARGUMENTS(column));
        json_object *cell = json_member(row, name);

        ASSERT(count < MOST_COLUMNS);
        buffer_append_string(&statement, count > 0 ? ", ?" : "?");
        values[count++] = value_of(cell, json_object_is_type(cell, json_type_array) ||
                                             json_object_is_type(cell, json_type_object));
        free(name);
    }
    buffer_append_byte(&statement, ')');

    status result = database_execute(db, (sql){buffer_string(&statement), values, count}, err);

    buffer_free(&statement);
    return result;
}

static status copy_pages(catalog *store, const edition *published, int part, error *err)
{
    json_object *rows;
    status result =
        edition_parse(&rows, published, "pages", control_role("pages", (uint64_t)part).text, err);

    if (result == STATUS_OK)
        result = database_execute(store->db,
                                  SQL_WITH("DELETE FROM pages WHERE rowid % ? = ?",
                                           sql_integer(CONTROL_PAGE_PARTS), sql_integer(part)),
                                  err);
    for (size_t i = 0; result == STATUS_OK && i < json_length(rows); i++)
        result = put_row(store->db, "pages",
                         "rowid,slug,is_published,category_key,category_slug,brand_key,created_at,"
                         "updated_at,summary,search,body,html,is_sample",
                         json_object_array_get_idx(rows, i), err);
    json_object_put(rows);
    return result;
}

static status copy_settings(catalog *store, const edition *published, error *err)
{
    const config_edit edit = {json_member_integer(published->head, "edition"), "the primary"};
    json_object *settings;
    status result;

    if ((result = edition_parse(&settings, published, "access", "settings", err)) == STATUS_OK &&
        (result = database_execute(store->db, SQL("DELETE FROM config"), err)) == STATUS_OK &&
        (result = config_write(store, &edit, "api", json_member(settings, "api"), err)) ==
            STATUS_OK)
        result = config_write(store, &edit, "catalog", json_member(settings, "catalog"), err);
    json_object_put(settings);
    return result;
}

status mirror_store_catalog(catalog *store, const edition *published, const edition *stored,
                            error *err)
{
    status result = database_begin(store->db, err);

    if (result != STATUS_OK)
        return result;
    if (!edition_shares(published, stored, "access", "settings"))
        result = copy_settings(store, published, err);
    for (int part = 0; result == STATUS_OK && part < CONTROL_PAGE_PARTS; part++) {
        if (!edition_shares(published, stored, "pages", control_role("pages", (uint64_t)part).text))
            result = copy_pages(store, published, part, err);
    }
    return database_end(store->db, result, err);
}

/* {ID: {"row", "catalogs": those that list that very row}}. The caller puts the result. */
static json_object *gather_keys(json_object *by_catalog)
{
    json_object *by_id = json_object_new_object();

    json_object_object_foreach (by_catalog, name, rows) {
        for (size_t i = 0; i < json_length(rows); i++) {
            json_object *row = json_object_array_get_idx(rows, i);
            const char *id = json_member_string(row, "id");

            if (id == NULL)
                continue;
            if (json_member(by_id, id) == NULL) {
                json_object_object_add(json_add_object(by_id, id), "row", json_object_get(row));
                json_add_array(json_member(by_id, id), "catalogs");
            }

            json_object *key = json_member(by_id, id);

            if (json_object_equal(row, json_member(key, "row")))
                json_object_array_add(json_member(key, "catalogs"), json_object_new_string(name));
        }
    }
    return by_id;
}

static status put_key(database *control, json_object *key, size_t catalog_count, error *err)
{
    json_object *listing = json_member(key, "catalogs");
    json_object *row = NULL;

    json_object_deep_copy(json_member(key, "row"), &row, NULL);
    json_set_integer(row, "created_at", 0);
    if (json_length(listing) < catalog_count)
        json_object_object_add(row, "catalogs", json_object_get(listing));

    status result = put_row(
        control, "keys",
        "id,hash,role,name,created_at,catalogs,channels,sources,filter,rate_limit,expires_at", row,
        err);

    json_object_put(row);
    return result;
}

static status replace_keys(database *control, json_object *by_catalog, error *err)
{
    json_object *by_id = gather_keys(by_catalog);
    status result = database_execute(control, SQL("DELETE FROM keys"), err);

    json_object_object_foreach (by_id, id, key) {
        (void)id;
        if (result == STATUS_OK)
            result = put_key(control, key, (size_t)json_object_object_length(by_catalog), err);
    }
    json_object_put(by_id);
    return result;
}

status mirror_store_keys(const char *data_folder, json_object *by_catalog, error *err)
{
    database *control;
    status result = control_open(&control, data_folder, CATALOG_CREATE, err);

    if (result == STATUS_OK && (result = database_begin(control, err)) == STATUS_OK)
        result = database_end(control, replace_keys(control, by_catalog, err), err);
    database_close(control);
    return result;
}
