#include "store/database.h"

#include "store/files.h"

#include <errno.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <unistd.h>

enum { BUSY_MILLISECONDS = 60000 };

static const char version_query[] = "SELECT user_version AS value FROM pragma_user_version";

struct database {
    sqlite3 *connection;
    char *path;
    bool is_in_doubt; /* a failed commit may be whole in the log, where a recovery would find it */
};

/* SQLite has the same words for a broken disk and for one that is full when it is synced. */
static status disk_failure(const database *db, int code, int number, error *err)
{
    if (number == ENOSPC || number == EDQUOT || number == EFBIG || number == EROFS)
        errno = number;
    else
        errno = code == SQLITE_FULL ? ENOSPC : EIO;
    return error_system(err, "cannot use %s", db->path);
}

static status failure(const database *db, error *err)
{
    int number = errno;
    int code = sqlite3_errcode(db->connection);
    const char *cause = sqlite3_errmsg(db->connection);

    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return error_set(err, STATUS_CORRUPT, "%s is damaged: %s", db->path, cause);
    if (code == SQLITE_IOERR || code == SQLITE_FULL)
        return disk_failure(db, code, number, err);
    return error_set(err, code == SQLITE_CONSTRAINT ? STATUS_CONFLICT : STATUS_SYSTEM, "%s: %s",
                     db->path, cause);
}

static status run_script(database *db, const char *script, error *err)
{
    return sqlite3_exec(db->connection, script, NULL, NULL, NULL) == SQLITE_OK ? STATUS_OK
                                                                               : failure(db, err);
}

static int bind(sqlite3_stmt *prepared, int place, sql_value value)
{
    switch (value.kind) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(prepared, place, value.integer);
    case SQL_TEXT:
        return sqlite3_bind_text64(prepared, place, value.text.length > 0 ? value.text.data : "",
                                   value.text.length, SQLITE_STATIC, SQLITE_UTF8);
    case SQL_BYTES:
        return sqlite3_bind_blob64(prepared, place, value.text.length > 0 ? value.text.data : "",
                                   value.text.length, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(prepared, place);
    }
}

static status read_cell(json_object **out, sqlite3_stmt *prepared, int column, error *err)
{
    int type = sqlite3_column_type(prepared, column);

    if (type == SQLITE_NULL || type == SQLITE_INTEGER) {
        *out = type == SQLITE_NULL ? NULL
                                   : json_object_new_int64(sqlite3_column_int64(prepared, column));
        return STATUS_OK;
    }

    slice text = {(const char *)sqlite3_column_text(prepared, column), 0};

    text.length = (size_t)sqlite3_column_bytes(prepared, column);
    if (!slice_is(slice_of(sqlite3_column_decltype(prepared, column)), "JSON_TEXT")) {
        *out = json_new_slice(text);
        return STATUS_OK;
    }
    return json_parse(out, text, err) == STATUS_OK ? STATUS_OK : STATUS_CORRUPT;
}

static status read_row(json_object *row, const database *db, sqlite3_stmt *prepared, error *err)
{
    for (int column = 0; column < sqlite3_column_count(prepared); column++) {
        json_object *cell;

        if (read_cell(&cell, prepared, column, err) != STATUS_OK)
            return error_set(err, STATUS_CORRUPT, "%s is damaged: %s", db->path, err->message);
        json_object_object_add(row, sqlite3_column_name(prepared, column), cell);
    }
    return STATUS_OK;
}

typedef struct row_taker {
    json_object *rows; /* or else */
    sql_visitor visit; /* or neither */
    void *context;
} row_taker;

static status visit_row(const row_taker *taker, sqlite3_stmt *prepared, error *err)
{
    sql_value cells[SQL_MAX_VISITED_COLUMNS];

    ASSERT(sqlite3_column_count(prepared) <= SQL_MAX_VISITED_COLUMNS);
    for (int column = 0; column < sqlite3_column_count(prepared); column++) {
        if (sqlite3_column_type(prepared, column) == SQLITE_INTEGER) {
            cells[column] = sql_integer(sqlite3_column_int64(prepared, column));
            continue;
        }
        cells[column] = sql_bytes((slice){sqlite3_column_blob(prepared, column), 0});
        cells[column].text.length = (size_t)sqlite3_column_bytes(prepared, column);
        if (cells[column].text.length == 0)
            cells[column].text = SLICE("");
    }
    return taker->visit(taker->context, cells, err);
}

static status run(row_taker taker, database *db, sql statement, error *err)
{
    sqlite3_stmt *prepared = NULL;
    int code = sqlite3_prepare_v2(db->connection, statement.text, -1, &prepared, NULL);
    status result = STATUS_OK;

    for (size_t i = 0; code == SQLITE_OK && i < statement.value_count; i++)
        code = bind(prepared, (int)i + 1, statement.values[i]);
    while (result == STATUS_OK && (code == SQLITE_OK || code == SQLITE_ROW)) {
        if ((code = sqlite3_step(prepared)) == SQLITE_ROW && taker.rows != NULL)
            result = read_row(json_append_object(taker.rows), db, prepared, err);
        else if (code == SQLITE_ROW && taker.visit != NULL)
            result = visit_row(&taker, prepared, err);
    }
    if (result == STATUS_OK && code != SQLITE_DONE)
        result = failure(db, err);
    sqlite3_finalize(prepared);
    return result;
}

status database_execute(database *db, sql statement, error *err)
{
    return run((row_taker){0}, db, statement, err);
}

status database_select(json_object **rows, database *db, sql statement, error *err)
{
    *rows = json_object_new_array();

    status result = run((row_taker){.rows = *rows}, db, statement, err);

    if (result != STATUS_OK) {
        json_object_put(*rows);
        *rows = NULL;
    }
    return result;
}

status database_select_one(json_object **row, database *db, sql statement, error *err)
{
    json_object *rows;
    status result = database_select(&rows, db, statement, err);

    *row = json_length(rows) > 0 ? json_object_get(json_object_array_get_idx(rows, 0)) : NULL;
    json_object_put(rows);
    return result;
}

status database_visit(database *db, sql statement, sql_visitor visit, void *context, error *err)
{
    return run((row_taker){NULL, visit, context}, db, statement, err);
}

status database_begin_reading(database *db, error *err)
{
    return run_script(db, "SAVEPOINT reading", err);
}

void database_end_reading(database *db)
{
    sqlite3_exec(db->connection, "RELEASE reading", NULL, NULL, NULL);
}

status database_begin(database *db, error *err)
{
    return run_script(db, "BEGIN IMMEDIATE", err);
}

static status select_value(int64_t *out, database *db, const char *text, error *err)
{
    json_object *row;
    status result = database_select_one(&row, db, SQL(text), err);

    *out = json_member_integer(row, "value");
    json_object_put(row);
    return result;
}

/* Any later commit is written over the failed one, so this makes one that changes nothing. */
status database_settle(database *db, error *err)
{
    int64_t version;
    status result;

    if (!db->is_in_doubt)
        return STATUS_OK;
    if ((result = database_begin(db, err)) == STATUS_OK &&
        (result = select_value(&version, db, version_query, err)) == STATUS_OK) {
        char *script = string_format("PRAGMA user_version = %" PRId64 "; COMMIT", version);

        result = run_script(db, script, err);
        free(script);
    }
    db->is_in_doubt = result != STATUS_OK;
    if (db->is_in_doubt)
        sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    return result;
}

status database_end(database *db, status outcome, error *err)
{
    bool commits = outcome == STATUS_OK;
    error ignored;

    if (commits && (outcome = run_script(db, "COMMIT", err)) == STATUS_OK)
        return STATUS_OK;

    bool may_be_written = commits && sqlite3_errcode(db->connection) == SQLITE_IOERR;

    sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    db->is_in_doubt |= may_be_written;
    if (may_be_written && database_settle(db, &ignored) != STATUS_OK)
        error_write(err, "%s; the change may still have been stored", err->message);
    return outcome;
}

status database_change_mark(int64_t *out, database *db, error *err)
{
    return select_value(out, db, "SELECT data_version AS value FROM pragma_data_version", err);
}

static status read_version(int64_t *out, database *db, int64_t newest, error *err)
{
    status result = select_value(out, db, version_query, err);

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

    if ((result = run_script(db, "PRAGMA journal_mode = WAL", err)) != STATUS_OK ||
        (result = database_begin(db, err)) != STATUS_OK)
        return result;

    char *stamp = string_format("PRAGMA user_version = %" PRId64, newest);

    result = read_version(&version, db, newest, err);
    for (; result == STATUS_OK && version < newest; version++)
        result = run_script(db, migrations[version], err);
    if (result == STATUS_OK)
        result = run_script(db, stamp, err);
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
    if ((result = run_script(db,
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
        result = failure(db, err);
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

status database_execute_all(database *db, const sql *statements, size_t count, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < count; i++)
        result = database_execute(db, statements[i], err);
    return result;
}

const char *database_path(const database *db)
{
    return db->path;
}

status database_copy(database *db, const char *path, error *err)
{
    database copy = {.path = memory_copy_string(path)};
    sqlite3_backup *copying = NULL;

    if (sqlite3_open(path, &copy.connection) == SQLITE_OK &&
        run_script(&copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", err) == STATUS_OK)
        copying = sqlite3_backup_init(copy.connection, "main", db->connection, "main");

    bool is_done = copying != NULL && sqlite3_backup_step(copying, -1) == SQLITE_DONE;
    status result =
        sqlite3_backup_finish(copying) == SQLITE_OK && is_done ? STATUS_OK : failure(&copy, err);

    sqlite3_close(copy.connection);
    free(copy.path);
    return result;
}
