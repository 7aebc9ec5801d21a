#include "store/audit_log.h"

#include "base/clock.h"

enum { LONGEST_ACTION = 1000 };

status audit_log_add(const char *data_folder, const audit_entry *entry, error *err)
{
    const sql steps[] = {
        SQL_WITH("INSERT INTO audit_log VALUES (NULL, ?, ?, ?, substr(?, 1, ?), ?)",
                 sql_integer(clock_now()), sql_string(entry->who), sql_string(entry->catalog),
                 sql_slice(entry->action), sql_integer(LONGEST_ACTION), sql_string(entry->outcome)),
        SQL_WITH("DELETE FROM audit_log WHERE catalog IS ?1 AND number <= (SELECT number"
                 " FROM audit_log WHERE catalog IS ?1 ORDER BY number DESC LIMIT 1 OFFSET ?2)",
                 sql_string(entry->catalog), sql_integer(AUDIT_KEPT)),
    };
    database *control;
    status result = control_open(&control, data_folder, CATALOG_EXISTING, err);

    if (control != NULL && (result = database_begin(control, err)) == STATUS_OK)
        result =
            database_end(control, database_execute_all(control, steps, COUNT_OF(steps), err), err);
    database_close(control);
    if (result != STATUS_OK)
        error_prefix(err, "the audit log lacks this change: ");
    return result;
}

status audit_log_read(json_object **out, const char *data_folder, const audit_request *wanted,
                      error *err)
{
    json_object *rows;
    status result = control_select(
        &rows, data_folder,
        SQL_WITH("SELECT number, strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch') AS at, who,"
                 " catalog, action, outcome FROM audit_log"
                 " WHERE (?1 IS NULL OR catalog = ?1 OR (catalog IS NULL AND"
                 "  (?2 OR who GLOB 'key ' || ?5 || '*'))) AND number < ?3"
                 " ORDER BY number DESC LIMIT ?4",
                 sql_string(wanted->catalog), sql_integer(wanted->with_folder),
                 sql_integer(wanted->before > 0 ? wanted->before : INT64_MAX),
                 sql_integer(wanted->limit), sql_string(wanted->key_id)),
        err);

    *out = json_object_new_object();
    json_object_object_add(*out, "entries", rows);
    return result;
}
