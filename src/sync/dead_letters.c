#include "sync/dead_letters.h"

#include "base/clock.h"

enum { LARGEST_MESSAGE = 4 * MIB, MOST_BYTES = 256 * MIB };

status dead_letters_exist(bool *out, database *db, const char *source, error *err)
{
    json_object *row;
    status result = database_select_one(
        &row, db,
        SQL_WITH("SELECT number FROM dead_letters WHERE source = ? LIMIT 1", sql_string(source)),
        err);

    *out = row != NULL;
    json_object_put(row);
    return result;
}

status dead_letter_add(database *db, const char *source, const dead_letter *letter, error *err)
{
    return database_execute(
        db,
        SQL_WITH(
            "INSERT OR REPLACE INTO dead_letters (source, place, reason, failed_at, bytes, message)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            sql_string(source), sql_slice(letter->place), sql_slice(letter->reason),
            sql_integer(clock_now()), sql_integer((int64_t)letter->message.length),
            sql_slice(slice_first(letter->message, LARGEST_MESSAGE))),
        err);
}

status dead_letter_remove(database *db, const char *source, slice place, error *err)
{
    return database_execute(db,
                            SQL_WITH("DELETE FROM dead_letters WHERE source = ? AND place = ?",
                                     sql_string(source), sql_slice(place)),
                            err);
}

status dead_letters_trim(database *db, const char *source, int64_t most, error *err)
{
    const sql steps[] = {
        SQL_WITH("DELETE FROM dead_letters WHERE number IN (SELECT number FROM"
                 " (SELECT number, count(*) OVER later AS letters, sum(min(bytes, ?4)) OVER later "
                 "AS size"
                 "  FROM dead_letters WHERE source = ?1 WINDOW later AS (ORDER BY number DESC))"
                 " WHERE letters > ?2 OR size > ?3)",
                 sql_string(source), sql_integer(most), sql_integer(MOST_BYTES),
                 sql_integer(LARGEST_MESSAGE)),
        SQL_WITH("UPDATE sources SET letters_dropped = letters_dropped + changes() WHERE name = ?",
                 sql_string(source)),
    };

    return database_execute_all(db, steps, COUNT_OF(steps), err);
}
