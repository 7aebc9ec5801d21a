/* SQLite, in WAL mode with full syncs and with checksums of its pages. One thread at a time per
 * database. */
#ifndef AISLE_STORE_DATABASE_H
#define AISLE_STORE_DATABASE_H

#include "base/json.h"
#include "base/memory.h"

typedef struct database database;

/* Values only ever reach SQL as bound parameters. */
typedef struct sql_value {
    enum { SQL_NULL, SQL_INTEGER, SQL_TEXT, SQL_BYTES } kind;
    int64_t integer;
    slice text;
} sql_value;

typedef struct sql {
    const char *text;
    const sql_value *values;
    size_t value_count;
} sql;

#define SQL(statement) ((sql){statement, NULL, 0})
#define SQL_WITH(statement, ...)                                                                   \
    ((sql){statement, (sql_value[]){__VA_ARGS__}, COUNT_OF(((sql_value[]){__VA_ARGS__}))})

static inline sql_value sql_integer(int64_t value)
{
    return (sql_value){.kind = SQL_INTEGER, .integer = value};
}

static inline sql_value sql_slice(slice text)
{
    return (sql_value){.kind = SQL_TEXT, .text = text};
}

static inline sql_value sql_bytes(slice bytes)
{
    return (sql_value){.kind = SQL_BYTES, .text = bytes};
}

/* NULL binds as NULL. */
static inline sql_value sql_string(const char *text)
{
    return text != NULL ? sql_slice(slice_of(text)) : (sql_value){.kind = SQL_NULL};
}

static inline sql_value sql_json(json_object *value)
{
    return value != NULL ? sql_slice(json_text(value)) : (sql_value){.kind = SQL_NULL};
}

/* Opens or creates `name` in `folder`. `migrations` ends with NULL; number N takes the schema from
 * version N to N + 1. The caller closes *out, which is NULL after a failure. */
status database_open(database **out, const char *folder, const char *name,
                     const char *const *migrations, error *err);

/* The same, but the folder may be one that cannot be written to. Later changes by others may then
 * go unseen. */
status database_open_to_read(database **out, const char *folder, const char *name,
                             const char *const *migrations, error *err);
void database_close(database *db);

/* STATUS_CONFLICT: a constraint does not hold. */
status database_execute(database *db, sql statement, error *err);

/* One after another, until one fails. */
status database_execute_all(database *db, const sql *statements, size_t count, error *err);

/* An array with an object for each row, which the caller puts; NULL after a failure. A column that
 * is declared JSON_TEXT is parsed. */
status database_select(json_object **rows, database *db, sql statement, error *err);

/* The first row alone, or NULL if there is none. */
status database_select_one(json_object **row, database *db, sql statement, error *err);

enum { SQL_MAX_VISITED_COLUMNS = 8 };

/* Hands over each row's integers and bytes, which last until the visitor returns. */
typedef status (*sql_visitor)(void *context, const sql_value *cells, error *err);
status database_visit(database *db, sql statement, sql_visitor visit, void *context, error *err);

/* Between these two, all reads see one moment. They may be within a transaction. */
status database_begin_reading(database *db, error *err);
void database_end_reading(database *db);

/* Takes the write lock at once, so that what the transaction reads stays true. */
status database_begin(database *db, error *err);

/* Commits if `outcome` is STATUS_OK and rolls back if not. Returns the final outcome. */
status database_end(database *db, status outcome, error *err);

/* A commit whose sync failed can come back when the database is next opened. This rules that out,
 * and has to succeed before the files that such a commit named are removed. */
status database_settle(database *db, error *err);

const char *database_path(const database *db);

/* Its pages, indexes, references and JSON values. STATUS_CORRUPT names the first fault. */
status database_check(database *db, error *err);

/* To a new file, which is not synced. While `db` is reading, the copy is of that moment. That has
 * to have passed database_check. */
status database_copy(database *db, const char *path, error *err);

/* A number that changes whenever another connection commits. */
status database_change_mark(int64_t *out, database *db, error *err);

#endif
