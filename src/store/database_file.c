/* Opens, migrates and copies the file. */
#include "store/database_connection.h"
#include "store/files.h"

#include <inttypes.h>
#include <unistd.h>

enum { BUSY_MILLISECONDS = 60000 };

static status read_version(int64_t *out, database *db, int64_t newest, error *err)
{
    status result = database_version(out, db, err);

    if (result == STATUS_OK && (*out > newest || *out < 0))
        return error_set(err, STATUS_TOO_NEW,
                         "%s has format %" PRId64 ", and this Aisle reads %" PRId64
                         "; upgrade Aisle",
                         db->path, *out, newest);
    return result;
}

static status migrate(database *db, const char *const *migrations, int64_t newest, error *err)
{
    int64_t version;
    status result;

    if ((result = database_run_script(db, "PRAGMA journal_mode = WAL", err)) != STATUS_OK ||
        (result = database_begin(db, err)) != STATUS_OK)
        return result;

    char *stamp = string_format("PRAGMA user_version = %" PRId64, newest);

    result = read_version(&version, db, newest, err);
    for (; result == STATUS_OK && version < newest; version++)
        result = database_run_script(db, migrations[version], err);
    if (result == STATUS_OK)
        result = database_run_script(db, stamp, err);
    free(stamp);
    return database_end(db, result, err);
}

static status prepare(database *db, const char *folder, const char *const *migrations, error *err)
{
    folder_lock lock = {0};
    int64_t newest = 0;
    int64_t version;
    status result;

    while (migrations[newest] != NULL)
        newest++;
    sqlite3_busy_timeout(db->connection, BUSY_MILLISECONDS);
    if ((result = database_run_script(db,
                                      "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                                      "PRAGMA journal_size_limit = 16777216",
                                      err)) != STATUS_OK ||
        (result = read_version(&version, db, newest, err)) != STATUS_OK || version == newest)
        return result;

    /* Of two connections that switch to WAL at once, one fails without waiting. */
    if ((result = folder_lock_take(&lock, folder, LOCK_EXCLUSIVE, err)) == STATUS_OK &&
        (result = migrate(db, migrations, newest, err)) == STATUS_OK)
        result = files_sync(folder, err);
    folder_lock_release(&lock);
    return result;
}

/* With no log beside it, nobody has the database open. SQLite would still need to make one. */
static int connect_to_frozen(database *db)
{
    buffer uri = {0};

    buffer_append_string(&uri, "file:");
    for (const char *byte = db->path; *byte != '\0'; byte++)
        buffer_printf(&uri, "%%%02X", (unsigned char)*byte);
    buffer_append_string(&uri, "?immutable=1");

    int code = sqlite3_open_v2(buffer_string(&uri), &db->connection,
                               SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);

    buffer_free(&uri);
    return code;
}

static status open_file(database **out, const char *folder, const char *name,
                        const char *const *migrations, bool only_reads, error *err)
{
    database *db = NEW(database);
    char *log = string_format("%s/%s-wal", folder, name);
    bool is_frozen = only_reads && access(folder, W_OK) != 0 && !files_exist(log);
    status result;

    free(log);
    db->path = string_format("%s/%s", folder, name);
    if ((is_frozen ? connect_to_frozen(db) : sqlite3_open(db->path, &db->connection)) != SQLITE_OK)
        result = database_failure(db, err);
    else
        result = prepare(db, folder, migrations, err);
    if (result != STATUS_OK) {
        database_close(db);
        db = NULL;
    }
    *out = db;
    return result;
}

status database_open(database **out, const char *folder, const char *name,
                     const char *const *migrations, error *err)
{
    return open_file(out, folder, name, migrations, false, err);
}

status database_open_to_read(database **out, const char *folder, const char *name,
                             const char *const *migrations, error *err)
{
    return open_file(out, folder, name, migrations, true, err);
}

void database_close(database *db)
{
    if (db == NULL)
        return;
    sqlite3_close(db->connection);
    free(db->path);
    free(db);
}

status database_copy(database *db, const char *path, error *err)
{
    database copy = {.path = memory_copy_string(path)};
    sqlite3_backup *copying = NULL;

    if (sqlite3_open(path, &copy.connection) == SQLITE_OK &&
        database_run_script(&copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", err) ==
            STATUS_OK)
        copying = sqlite3_backup_init(copy.connection, "main", db->connection, "main");

    bool is_done = copying != NULL && sqlite3_backup_step(copying, -1) == SQLITE_DONE;
    status result = sqlite3_backup_finish(copying) == SQLITE_OK && is_done
                        ? STATUS_OK
                        : database_failure(&copy, err);

    sqlite3_close(copy.connection);
    free(copy.path);
    return result;
}
