#include "events/event_store.h"

#include <inttypes.h>
#include <unistd.h>

static const char *const migrations[] = {
    "CREATE TABLE events (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,"
    " time INTEGER NOT NULL, details BLOB NOT NULL);"
    "CREATE INDEX events_by_time ON events (time);"
    /* How many events callers without a write key have added, on the latest day that any did. */
    "CREATE TABLE public_intake (day INTEGER PRIMARY KEY, events INTEGER NOT NULL);",
    NULL,
};

status event_store_open(database **out, const char *catalog_folder, catalog_mode mode, error *err)
{
    char *path = string_format("%s/" EVENTS_DATABASE, catalog_folder);
    bool is_wanted = mode == CATALOG_CREATE || access(path, F_OK) == 0;

    free(path);
    *out = NULL;
    return is_wanted ? database_open(out, catalog_folder, EVENTS_DATABASE, migrations, err)
                     : STATUS_OK;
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
                                  SQL_WITH("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?)",
                                           sql_slice(items[i].id), sql_integer(items[i].time),
                                           sql_bytes(buffer_slice(&details))),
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

    if (!event_unpack(&item, cells[3].text))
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

status event_store_walk_after(database *store, int64_t number, event_visitor visit, void *context,
                              error *err)
{
    return walk_rows(
        store, SQL_WITH("SELECT * FROM events WHERE number > ? ORDER BY number", sql_integer(number)),
        visit, context, err);
}

status event_store_last_number(int64_t *out, database *store, error *err)
{
    return select_integer(out, store, SQL("SELECT seq FROM sqlite_sequence WHERE name = 'events'"),
                          err);
}
