#include "store/catalog.h"

#include "store/schemas.h"

#include <sodium.h>

static const char control_name[] = CONTROL_DATABASE;

status name_check(const char *kind, slice name, error *err)
{
    bool valid = name.length > 0 && name.length <= NAME_MAX_LENGTH;

    for (size_t i = 0; valid && i < name.length; i++) {
        char byte = name.data[i];

        valid = (byte >= 'a' && byte <= 'z') || ascii_is_digit(byte) || byte == '_' || byte == '-';
    }
    if (valid)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" cannot name a %s; use 1 to %d of a-z, 0-9, _ and -",
                     SLICE_ARGUMENTS(slice_excerpt(name)), kind, NAME_MAX_LENGTH);
}

/* Anyone may be told this, so it names no source. */
void catalog_explain_empty(const catalog *target, error *err)
{
    static const char count_sources[] =
        "SELECT count(*) AS total, count(json_extract(settings, '$.type')) AS live FROM sources"
        " WHERE NOT is_retired";
    json_object *counts;

    (void)database_select_one(&counts, target->db, SQL(count_sources), err);

    int64_t live = json_member_integer(counts, "live");

    if (live == 0)
        (void)catalog_missing(slice_of(target->name), err);
    else
        error_write(err,
                    "the catalog \"%s\" has no offers yet; its live sources bring them while "
                    "`aisle serve` runs, and `aisle status` tells how those fare",
                    target->name);
    if (live > 0 && live < json_member_integer(counts, "total"))
        error_append(err, "; for its feeds, run `aisle import`");
    json_object_put(counts);
}

static status read_registration(file_name *folder, catalog *target, database *control, error *err)
{
    json_object *row;
    status result = database_select_one(
        &row, control,
        SQL_WITH("SELECT folder, (SELECT value FROM settings WHERE name = 'secret') AS secret"
                 " FROM catalogs WHERE name = ?",
                 sql_string(target->name)),
        err);
    slice secret = json_slice(json_member(row, "secret"));

    if (result == STATUS_OK && row == NULL)
        result = catalog_missing(slice_of(target->name), err);
    else if (result == STATUS_OK &&
             (!file_name_parse(folder, json_slice(json_member(row, "folder"))) ||
              secret.length != 2 * sizeof target->secret ||
              sodium_hex2bin(target->secret, sizeof target->secret, secret.data, secret.length,
                             NULL, NULL, NULL) != 0))
        result = error_set(err, STATUS_CORRUPT, "%s is damaged", control_name);
    json_object_put(row);
    return result;
}

static status open_database(database **out, const char *folder, const char *name,
                            const char *const *migrations, catalog_mode mode, error *err)
{
    return mode == CATALOG_READ ? database_open_to_read(out, folder, name, migrations, err)
                                : database_open(out, folder, name, migrations, err);
}

/* SQLite would start a missing or empty database afresh. That would forget who may see what, and
 * the next sweep would remove the files that it listed, which are in the subfolder `listed`. */
static status refuse_lost(const char *folder, const char *name, const char *listed, error *err)
{
    char *path = string_format("%s/%s", folder, name);
    char *below = string_format("%s/%s", folder, listed);
    string_table names = {0};
    status result = STATUS_OK;
    error ignored;

    /* The second look is for another process that has made both meanwhile. */
    if (files_is_blank(path) && files_list(&names, below, &ignored) == STATUS_OK &&
        string_table_count(&names) > 0 && files_is_blank(path))
        result = error_set(err, STATUS_CORRUPT, "%s is %s; `aisle verify` tells the way out", path,
                           files_exist(path) ? "empty" : "missing");
    string_table_free(&names);
    free(below);
    free(path);
    return result;
}

status control_open(database **out, const char *data_folder, catalog_mode mode, error *err)
{
    char *path = string_format("%s/%s", data_folder, control_name);
    bool is_wanted = mode == CATALOG_CREATE || files_exist(path);
    status result = mode == CATALOG_CREATE ? files_make_folder(data_folder, err) : STATUS_OK;

    free(path);
    *out = NULL;
    if (result == STATUS_OK)
        result = refuse_lost(data_folder, control_name, "catalogs", err);
    if (result != STATUS_OK || !is_wanted)
        return result;
    return open_database(out, data_folder, control_name, control_migrations, mode, err);
}

status control_select(json_object **rows, const char *data_folder, sql statement, error *err)
{
    database *control;
    status result = control_open(&control, data_folder, CATALOG_EXISTING, err);

    *rows = result == STATUS_OK && control == NULL ? json_object_new_array() : NULL;
    if (control != NULL)
        result = database_select(rows, control, statement, err);
    database_close(control);
    return result;
}

static status find_folder(file_name *out, catalog *target, const char *data_folder,
                          catalog_mode mode, error *err)
{
    database *control;
    status result = control_open(&control, data_folder, mode, err);

    if (result == STATUS_OK && control == NULL)
        result = catalog_missing(slice_of(target->name), err);
    if (result == STATUS_OK && mode == CATALOG_CREATE) {
        file_name fresh = file_name_random("");

        result = database_execute(control,
                                  SQL_WITH("INSERT OR IGNORE INTO catalogs VALUES (?, ?)",
                                           sql_string(target->name), sql_string(fresh.text)),
                                  err);
    }
    if (result == STATUS_OK)
        result = read_registration(out, target, control, err);
    database_close(control);
    return result;
}

status catalog_open(catalog **out, const char *data_folder, slice name, catalog_mode mode,
                    error *err)
{
    catalog *target = NEW(catalog);
    file_name folder;
    status result;

    target->name = string_format("%.*s", SLICE_ARGUMENTS(name));
    if ((result = name_check("catalog", name, err)) != STATUS_OK ||
        (result = find_folder(&folder, target, data_folder, mode, err)) != STATUS_OK)
        goto done;
    target->folder = string_format("%s/catalogs/%s", data_folder, folder.text);
    target->snapshots_folder = string_format("%s/snapshots", target->folder);
    target->index_folder = string_format("%s/index", target->folder);
    target->plugins_folder = string_format("%s/plugins", data_folder);
    target->work_folder = string_format("%s/work", target->folder);
    if ((result = refuse_lost(target->folder, CATALOG_DATABASE, "snapshots", err)) != STATUS_OK ||
        (result = refuse_lost(target->folder, CATALOG_DATABASE, "index", err)) != STATUS_OK ||
        (result = files_make_folder(target->snapshots_folder, err)) != STATUS_OK ||
        (result = files_make_folder(target->index_folder, err)) != STATUS_OK ||
        (result = files_make_folder(target->work_folder, err)) != STATUS_OK)
        goto done;
    result =
        open_database(&target->db, target->folder, CATALOG_DATABASE, catalog_migrations, mode, err);
done:
    if (result != STATUS_OK) {
        catalog_close(target);
        target = NULL;
    }
    *out = target;
    return result;
}

void catalog_close(catalog *target)
{
    if (target == NULL)
        return;
    database_close(target->db);
    free(target->name);
    free(target->folder);
    free(target->snapshots_folder);
    free(target->index_folder);
    free(target->work_folder);
    free(target->plugins_folder);
    free(target);
}

status catalog_lock_commits(folder_lock *out, const catalog *target, error *err)
{
    return folder_lock_take(out, target->folder, LOCK_EXCLUSIVE, err);
}

status catalog_lock_builds(folder_lock *out, const catalog *target, lock_mode mode, error *err)
{
    return folder_lock_take(out, target->index_folder, mode, err);
}

status catalog_lock_files(folder_lock *out, const catalog *target, lock_mode mode, error *err)
{
    return folder_lock_take(out, target->snapshots_folder, mode, err);
}
