#include "store/pause.h"

#include "base/clock.h"

status pause_check(const catalog *target, error *err)
{
    json_object *row;
    status result = database_select_one(&row, target->db, SQL("SELECT since FROM pauses"), err);

    if (row != NULL)
        result = error_set(err, STATUS_CONFLICT,
                           "the catalog %s was restored and is paused; once its original has "
                           "stopped, run `aisle resume`",
                           target->name);
    json_object_put(row);
    return result;
}

status pause_set(catalog *target, bool is_paused, error *err)
{
    if (!is_paused)
        return database_execute(target->db, SQL("DELETE FROM pauses"), err);
    return database_execute(
        target->db, SQL_WITH("INSERT INTO pauses VALUES (?)", sql_integer(clock_now())), err);
}
