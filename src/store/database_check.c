/* SQLite's own check reads each page that is in use, and so has its checksum tested. */
#include "store/database_connection.h"

static status refuse_fault(void *db, const sql_value *cells, error *err)
{
    slice fault = cells[0].text;
    slice line;

    if (slice_is(fault, "ok"))
        return STATUS_OK;

    /* The first fault follows a heading. */
    while (slice_split(&line, &fault, '\n') && slice_starts_with(line, SLICE("***")))
        continue;
    return error_set(err, STATUS_CORRUPT, "%s is damaged: %.*s", database_path(db),
                     SLICE_ARGUMENTS(line));
}

static status parse_cell(void *db, const sql_value *cells, error *err)
{
    json_object *value = NULL;
    status result =
        cells[1].kind == SQL_INTEGER ? STATUS_OK : json_parse(&value, cells[1].text, err);

    json_object_put(value);
    if (result == STATUS_OK)
        return STATUS_OK;
    return error_set(err, STATUS_CORRUPT, "%s is damaged: a value in %.*s is unreadable",
                     database_path(db), SLICE_ARGUMENTS(cells[0].text));
}

static status parse_column(void *db, const sql_value *cells, error *err)
{
    char *query = string_format("%.*s", SLICE_ARGUMENTS(cells[0].text));
    status result = database_visit(db, SQL(query), parse_cell, db, err);

    free(query);
    return result;
}

status database_check(database *db, error *err)
{
    static const char dangling[] = "SELECT printf('a row of %s refers to none of %s', \"table\","
                                   " parent) FROM pragma_foreign_key_check";
    static const char json_columns[] =
        "SELECT printf('SELECT %Q, \"%w\" FROM \"%w\" WHERE \"%w\" NOT NULL', owner.name,"
        " part.name, owner.name, part.name) FROM sqlite_master AS owner,"
        " pragma_table_info(owner.name) AS part"
        " WHERE owner.type = 'table' AND part.type = 'JSON_TEXT'";
    status result = database_visit(db, SQL("PRAGMA integrity_check(1)"), refuse_fault, db, err);

    result = database_name_failed_page(db, result, err);
    if (result == STATUS_OK)
        result = database_visit(db, SQL(dangling), refuse_fault, db, err);
    if (result == STATUS_OK)
        result = database_visit(db, SQL(json_columns), parse_column, db, err);
    return result;
}
