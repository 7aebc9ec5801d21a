/* The setting `watch`: which tables are replicated, and how a changed row leads to offers' ids. */
#ifndef AISLE_SYNC_POSTGRES_WATCH_H
#define AISLE_SYNC_POSTGRES_WATCH_H

#include "sync/pgoutput.h"
#include "sync/postgres_link.h"

enum { WATCH_MOST_COLUMNS = 32 }; /* as many as an index may have */

/* A watched table, or one of its partitions. */
typedef struct watch_part {
    uint32_t table;
    const char *name; /* as SQL */
    bool is_described;
    size_t places[WATCH_MOST_COLUMNS]; /* of the watch's columns in its rows */
} watch_part;

typedef struct watch {
    const char *name;  /* as the user wrote it */
    const char *table; /* as SQL */
    const char *query; /* NULL if the one column has the id */
    const char *columns[WATCH_MOST_COLUMNS];
    Oid types[WATCH_MOST_COLUMNS];
    size_t column_count;
    VECTOR(watch_part) parts;
    string_table keys; /* of changed rows, for the query. Each value ends with a zero byte */
} watch;

/* Starts as {0}. */
typedef struct watch_list {
    VECTOR(watch) watches;
    string_table ids;
    arena pool;
} watch_list;

/* Finds the tables, and checks that replication will tell what is needed of their rows. The caller
 * frees *out either way. */
status watch_list_read(watch_list *out, postgres_link *link, error *err);
void watch_list_free(watch_list *self);

/* Runs each query once, for no row. */
status watch_list_try(watch_list *self, postgres_link *link, error *err);

/* A relation or a row. False if a watched row lacks the columns that lead to its offers. */
bool watch_list_take(watch_list *self, const pgoutput_message *message);

size_t watch_list_pending(const watch_list *self);

/* Adds to `ids` those that the changed keys lead to, and forgets the keys. */
status watch_list_resolve(watch_list *self, postgres_link *link, error *err);

#endif
