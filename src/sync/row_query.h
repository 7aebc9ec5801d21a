/* A source's `query`, wrapped to read all its rows or some, and those rows as offers. */
#ifndef AISLE_SYNC_ROW_QUERY_H
#define AISLE_SYNC_ROW_QUERY_H

#include "sync/database_link.h"

typedef struct query_column {
    const char *name;
    const char *quoted;
    column_kind kind;
} query_column;

typedef struct row_query {
    live_run *run;
    database_link *link;
    const char *from; /* the clause that has the user's query */
    query_column id;
    VECTOR(query_column) columns;
    arena pool;
} row_query;

/* Connects, and tries the query. The caller closes *out either way. */
status row_query_open(row_query *out, live_run *run, error *err);
void row_query_close(row_query *self);

/* In any letter case. STATUS_INVALID names the columns that there are. */
status row_query_find(query_column *out, const row_query *self, const char *name, error *err);

/* Borrowed for the call. */
typedef struct query_row {
    slice key;             /* the id as the database has it, which may be empty */
    slice id;              /* as an offer has it */
    const offer *item;     /* NULL if the row is unpublished, dropped or rejected */
    const char *rejection; /* or NULL */
    json_object *values;
} query_row;

typedef status (*row_visitor)(void *context, const query_row *row, error *err);

status row_query_read_all(row_query *self, row_visitor visit, void *context, error *err);

/* The keys may be any bytes. */
status row_query_read(row_query *self, slice_list keys, row_visitor visit, void *context,
                      error *err);

/* Visits one value for each row: its key. */
status row_query_list_keys(row_query *self, link_visitor visit, void *context, error *err);

/* The same for at least those keys that trimming changes. No index on the id helps with it. */
status row_query_list_padded_keys(row_query *self, link_visitor visit, void *context, error *err);

#endif
