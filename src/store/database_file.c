/* Opens, migrates and copies the file. */
#include "store/database_connection.h"
#include "store/files.h"
#include "store/page_checksums.h"

#include <inttypes.h>
#include <unistd.h>

enum { BUSY_MILLISECONDS = 60000, TO_WRITE = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE };

static status refuse_newer(const database *db, int64_t version, int64_t newest, error *err)
{
    return error_set(err, STATUS_TOO_NEW,
                     "%s has format %" PRId64 ", and this Aisle reads %" PRId64 "; upgrade Aisle",
                     db->path, version, newest);
}

static status read_version(int64_t *out, database *db, int64_t newest, error *err)
{
    status result = database_version(out, db, err);

    if (result == STATUS_OK && (*out > newest || *out < 0))
        return refuse_newer(db, *out, newest, err);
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
    int64_t version = 0;
    status result;

    while (migrations[newest] != NULL)
        newest++;
    sqlite3_busy_timeout(db->connection, BUSY_MILLISECONDS);
    result = database_run_script(db,
                                 "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                                 "PRAGMA journal_size_limit = 16777216",
                                 err);
    if (result == STATUS_OK)
        result = read_version(&version, db, newest, err);

    /* A later format may sum its pages in another way, and even those settings read the first. */
    if (result == STATUS_CORRUPT &&
        (version = page_checksums_unchecked_version(db->connection)) > newest)
        return refuse_newer(db, version, newest, err);
    if (result != STATUS_OK || version == newest)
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

    int code = page_checksums_open(&db->connection, buffer_string(&uri),
                                   SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);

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
    if ((is_frozen ? connect_to_frozen(db)
                   : page_checksums_open(&db->connection, db->path, TO_WRITE)) != SQLITE_OK)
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
    sqlite3_finalize(db->change_mark);
    sqlite3_close(db->connection);
    free(db->path);
    free(db);
}

status database_copy(database *db, const char *path, error *err)
{
    database copy = {.path = memory_copy_string(path)};
    sqlite3_backup *copying = NULL;

    if (page_checksums_open(&copy.connection, path, TO_WRITE) == SQLITE_OK &&
        database_run_script(&copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", err) ==
            STATUS_OK)
        copying = sqlite3_backup_init(copy.connection, "main", db->connection, "main");

    /* Unused pages are copied too, and damage to one of them is no reason to go without a copy. */
    page_checksums_blank_failures(db->connection, true);

    bool is_done = copying != NULL && sqlite3_backup_step(copying, -1) == SQLITE_DONE;
    status result = sqlite3_backup_finish(copying) == SQLITE_OK && is_done
                        ? STATUS_OK
                        : database_failure(&copy, err);

    page_checksums_blank_failures(db->connection, false);
    sqlite3_close(copy.connection);
    free(copy.path);
    return result;
}
