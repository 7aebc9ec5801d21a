#include "store/database_connection.h"
#include "store/page_checksums.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

/* SQLite has the same words for a broken disk and for one that is full when it is synced. */
static status disk_failure(const database *db, int code, int number, error *err)
{
    if (number == ENOSPC || number == EDQUOT || number == EFBIG || number == EROFS)
        errno = number;
    else
        errno = code == SQLITE_FULL ? ENOSPC : EIO;
    return error_system(err, "cannot use %s", db->path);
}

status database_name_failed_page(const database *db, status outcome, error *err)
{
    int64_t page = page_checksums_take_failure(db->connection);

    if (page == 0)
        return outcome;
    return error_set(err, STATUS_CORRUPT, "%s is damaged: page %" PRId64 " fails its checksum",
                     db->path, page);
}

static bool is_forbidden(const char *path)
{
    return access(path, R_OK | W_OK) != 0 && errno == EACCES;
}

static status describe_failure(const database *db, error *err)
{
    int number = errno;
    int code = sqlite3_errcode(db->connection);
    const char *cause = sqlite3_errmsg(db->connection);

    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return error_set(err, STATUS_CORRUPT, "%s is damaged: %s", db->path, cause);
    if (code == SQLITE_IOERR || code == SQLITE_FULL)
        return disk_failure(db, code, number, err);
    if ((code == SQLITE_READONLY || code == SQLITE_CANTOPEN) && is_forbidden(db->path))
        return error_set(err, STATUS_SYSTEM,
                         "%s belongs to another user or is write-protected; run Aisle as the user "
                         "who owns the data folder, and let that user own all in it",
                         db->path);
    return error_set(err, code == SQLITE_CONSTRAINT ? STATUS_CONFLICT : STATUS_SYSTEM, "%s: %s",
                     db->path, cause);
}

status database_failure(const database *db, error *err)
{
    return database_name_failed_page(db, describe_failure(db, err), err);
}

status database_run_script(database *db, const char *script, error *err)
{
    return sqlite3_exec(db->connection, script, NULL, NULL, NULL) == SQLITE_OK
               ? STATUS_OK
               : database_failure(db, err);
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
        result = database_failure(db, err);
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
    return database_run_script(db, "SAVEPOINT reading", err);
}

void database_end_reading(database *db)
{
    sqlite3_exec(db->connection, "RELEASE reading", NULL, NULL, NULL);
}

status database_begin(database *db, error *err)
{
    return database_run_script(db, "BEGIN IMMEDIATE", err);
}

static status select_value(int64_t *out, database *db, const char *text, error *err)
{
    json_object *row;
    status result = database_select_one(&row, db, SQL(text), err);

    *out = json_member_integer(row, "value");
    json_object_put(row);
    return result;
}

status database_version(int64_t *out, database *db, error *err)
{
    return select_value(out, db, "SELECT user_version AS value FROM pragma_user_version", err);
}

/* Any later commit is written over the failed one, so this makes one that changes nothing. */
status database_settle(database *db, error *err)
{
    int64_t version;
    status result;

    if (!db->is_in_doubt)
        return STATUS_OK;
    if ((result = database_begin(db, err)) == STATUS_OK &&
        (result = database_version(&version, db, err)) == STATUS_OK) {
        char *script = string_format("PRAGMA user_version = %" PRId64 "; COMMIT", version);

        result = database_run_script(db, script, err);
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

    if (commits && (outcome = database_run_script(db, "COMMIT", err)) == STATUS_OK)
        return STATUS_OK;

    bool may_be_written = commits && sqlite3_errcode(db->connection) == SQLITE_IOERR;

    sqlite3_exec(db->connection, "ROLLBACK", NULL, NULL, NULL);
    db->is_in_doubt |= may_be_written;
    if (may_be_written && database_settle(db, &ignored) != STATUS_OK)
        error_append(err, "; the change may still have been stored");
    return outcome;
}

status database_change_mark(int64_t *out, database *db, error *err)
{
    if (db->change_mark == NULL && sqlite3_prepare_v2(db->connection, "PRAGMA data_version", -1,
                                                      &db->change_mark, NULL) != SQLITE_OK)
        return database_failure(db, err);

    status result =
        sqlite3_step(db->change_mark) == SQLITE_ROW ? STATUS_OK : database_failure(db, err);

    *out = sqlite3_column_int64(db->change_mark, 0);
    sqlite3_reset(db->change_mark);
    return result;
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
