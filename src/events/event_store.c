#include "events/event_store.h"

#include <inttypes.h>

static const char *const migrations[] = {
    "CREATE TABLE events (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,"
    " time INTEGER NOT NULL, details BLOB NOT NULL, checksum INTEGER NOT NULL);"
    "CREATE INDEX events_by_time ON events (time);"
    /* How many events callers without a write key have added on each day. */
    "CREATE TABLE public_intake (day INTEGER PRIMARY KEY, events INTEGER NOT NULL);",
    /* A row for each time that events were deleted before they had expired. */
    "CREATE TABLE withdrawals (number INTEGER PRIMARY KEY);",
    NULL,
};

status event_store_open(database **out, const char *catalog_folder, catalog_mode mode, error *err)
{
    char *path = string_format("%s/" EVENTS_DATABASE, catalog_folder);
    bool is_wanted = mode == CATALOG_CREATE || files_exist(path);
    status result = STATUS_OK;

    free(path);
    *out = NULL;
    if (is_wanted)
        result = database_open(out, catalog_folder, EVENTS_DATABASE, migrations, err);
    if (*out != NULL &&
        (result = database_execute(*out, SQL("PRAGMA secure_delete = ON"), err)) != STATUS_OK) {
        database_close(*out);
        *out = NULL;
    }
    return result;
}

/* Pages in the write-ahead log have none of ours. SQLite's own check compares the other columns
 * with their indexes. */
static int64_t checksum_of(slice details)
{
    return (int32_t)slice_hash(details);
}

static status take_integer(void *context, const sql_value *cells, error *err)
{
    (void)err;
    *(int64_t *)context = cells[0].integer;
    return STATUS_OK;
}

/* Zero if there is no row. */
static status select_integer(int64_t *out, database *store, sql statement, error *err)
{
    *out = 0;
    return store != NULL ? database_visit(store, statement, take_integer, out, err) : STATUS_OK;
}

status event_store_add(size_t *added, database *store, const event *items, size_t count, error *err)
{
    const sql changes = SQL("SELECT total_changes()");
    buffer details = {0};
    int64_t before;
    int64_t after;
    status result = select_integer(&before, store, changes, err);

    for (size_t i = 0; result == STATUS_OK && i < count; i++) {
        buffer_clear(&details);
        event_pack(&details, &items[i]);
        result = database_execute(store,
                                  SQL_WITH("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?)",
                                           sql_slice(items[i].id), sql_integer(items[i].time),
                                           sql_bytes(buffer_slice(&details)),
                                           sql_integer(checksum_of(buffer_slice(&details)))),
                                  err);
    }
    buffer_free(&details);
    *added = 0;
    if (result == STATUS_OK && (result = select_integer(&after, store, changes, err)) == STATUS_OK)
        *added = (size_t)(after - before);
    return result;
}

typedef struct event_walk {
    const database *store;
    event_visitor visit;
    void *context;
} event_walk;

static status visit_row(void *context, const sql_value *cells, error *err)
{
    const event_walk *walk = context;
    event item = {.number = cells[0].integer, .id = cells[1].text, .time = cells[2].integer};

    if (checksum_of(cells[3].text) != cells[4].integer || !event_unpack(&item, cells[3].text))
        return error_set(err, STATUS_CORRUPT, "%s is damaged: event %" PRId64 " cannot be read",
                         database_path(walk->store), item.number);
    return walk->visit(walk->context, &item, err);
}

static status walk_rows(database *store, sql statement, event_visitor visit, void *context,
                        error *err)
{
    event_walk walk = {store, visit, context};

    return store != NULL ? database_visit(store, statement, visit_row, &walk, err) : STATUS_OK;
}

status event_store_walk(database *store, int64_t since, int64_t until, event_visitor visit,
                        void *context, error *err)
{
    return walk_rows(store,
                     SQL_WITH("SELECT * FROM events WHERE time >= ? AND time < ?"
                              " ORDER BY time, number",
                              sql_integer(since), sql_integer(until)),
                     visit, context, err);
}

status event_store_walk_numbers(database *store, int64_t after, int64_t last, event_visitor visit,
                                void *context, error *err)
{
    return walk_rows(
        store,
        SQL_WITH("SELECT * FROM events WHERE number > ? AND number <= ? ORDER BY number",
                 sql_integer(after), sql_integer(last)),
        visit, context, err);
}

status event_store_last_number(int64_t *out, database *store, error *err)
{
    return select_integer(out, store, SQL("SELECT seq FROM sqlite_sequence WHERE name = 'events'"),
                          err);
}

status event_store_count_public(int64_t *out, database *store, int64_t day, error *err)
{
    return select_integer(
        out, store, SQL_WITH("SELECT events FROM public_intake WHERE day = ?", sql_integer(day)),
        err);
}

status event_store_note_public(database *store, int64_t day, int64_t count, error *err)
{
    return database_execute(
        store,
        SQL_WITH("REPLACE INTO public_intake VALUES (?, ?)", sql_integer(day), sql_integer(count)),
        err);
}

status event_store_delete(int64_t *deleted, database *store, int64_t before, int64_t most,
                          error *err)
{
    status result = database_execute(store,
                                     SQL_WITH("DELETE FROM events WHERE number IN"
                                              " (SELECT number FROM events WHERE time < ? LIMIT ?)",
                                              sql_integer(before), sql_integer(most)),
                                     err);

    *deleted = 0;
    return result == STATUS_OK ? select_integer(deleted, store, SQL("SELECT changes()"), err)
                               : result;
}

status event_store_withdraw(database *store, const char *id_prefix, error *err)
{
    /* No UTF-8 text has the byte FF. */
    const sql steps[] = {
        SQL_WITH("DELETE FROM events WHERE id >= ?1 AND id < ?1 || x'FF'", sql_string(id_prefix)),
        SQL("INSERT INTO withdrawals VALUES (NULL)"),
    };
    status result = database_begin(store, err);

    if (result != STATUS_OK)
        return result;
    return database_end(store, database_execute_all(store, steps, COUNT_OF(steps), err), err);
}

status event_store_count_withdrawals(int64_t *out, database *store, error *err)
{
    return select_integer(out, store, SQL("SELECT count(*) FROM withdrawals"), err);
}

status event_store_empty_log(database *store, error *err)
{
    /* Writers wait for as long as this waits for readers. */
    const sql steps[] = {SQL("PRAGMA busy_timeout = 200"), SQL("PRAGMA wal_checkpoint(TRUNCATE)")};

    return database_execute_all(store, steps, COUNT_OF(steps), err);
}

static status pass_over(void *context, const event *item, error *err)
{
    (void)context;
    (void)item;
    (void)err;
    return STATUS_OK;
}

status event_store_check(database *store, error *err)
{
    return event_store_walk_numbers(store, 0, INT64_MAX, pass_over, NULL, err);
}
