/* One connection to PostgreSQL or MySQL/MariaDB, which gives rows as text while they arrive. Every
 * wait ends when the run stops, or the source's `query_timeout` passes with no answer. One thread.
 * After a failure other than STATUS_CORRUPT, close it. */
#ifndef AISLE_SYNC_DATABASE_LINK_H
#define AISLE_SYNC_DATABASE_LINK_H

#include "sync/live_run.h"

typedef enum column_kind {
    COLUMN_TEXT, /* and every type that is not below */
    COLUMN_INTEGER,
    COLUMN_DECIMAL,
    COLUMN_BOOLEAN,
    COLUMN_UUID,
    COLUMN_JSON,
    COLUMN_BYTES,      /* given in hexadecimal */
    COLUMN_LOCAL_TIME, /* or a date */
    COLUMN_INSTANT,    /* with an offset */
    COLUMN_UTC_TIME,   /* an instant without one */
} column_kind;

typedef struct link_column {
    const char *name;
    column_kind kind;
    bool is_array; /* of that kind, as PostgreSQL writes one */
} link_column;

/* The values are beside the link's columns. SQL's NULL has no `data`. */
typedef status (*link_visitor)(void *context, const slice *values, error *err);

typedef struct database_link database_link;

typedef struct link_dialect {
    /* `visit` may be NULL. STATUS_CORRUPT: a value did not suit its type. */
    status (*select)(database_link *self, const char *statement, link_visitor visit, void *context,
                     error *err);
    /* A literal. The text is UTF-8 with no zero byte. */
    void (*write_text)(buffer *out, database_link *self, slice text);
    void (*close)(database_link *self);

    char name_quote;
    const char *text_type;    /* for CAST */
    const char *latest_local; /* the time on the clocks that are furthest ahead */
} link_dialect;

struct database_link {
    const link_dialect *dialect;
    live_run *run;
    int64_t timeout;             /* in seconds */
    VECTOR(link_column) columns; /* of the last statement */
    VECTOR(slice) values;
    arena names;
};

typedef enum database_family { FAMILY_UNKNOWN, FAMILY_POSTGRES, FAMILY_MYSQL } database_family;

database_family database_family_of(const char *url);

/* To the source's `url`. The caller closes *out, which is NULL after a failure. */
status database_link_open(database_link **out, live_run *run, error *err);
void database_link_close(database_link *self);

void database_link_write_name(buffer *out, const database_link *self, const char *name);

/* A literal to compare with a column of that kind. False, and nothing, if none can equal it. */
bool database_link_write_value(buffer *out, database_link *self, column_kind kind, slice text);

/* The rest is for the dialects. */

enum { LINK_CONNECT_SECONDS = 10 };

database_link database_link_make(const link_dialect *dialect, live_run *run);
void database_link_forget_columns(database_link *self);
void database_link_add_column(database_link *self, link_column column);

/* Waits for one of poll's `events`, and leaves there those that came. */
status database_link_wait(short *events, const database_link *self, int socket, int64_t seconds,
                          error *err);

status postgres_link_open(database_link **out, live_run *run, error *err);
status mysql_link_open(database_link **out, live_run *run, error *err);

#define run_stopped(err) error_set(err, STATUS_EXPIRED, "stopped")

#define POSTGRES_MISSING                                                                           \
    "this program was built without PostgreSQL; install libpq-dev and build it again"
#define MYSQL_MISSING                                                                              \
    "this program was built without MySQL and MariaDB; install libmariadb-dev and build it again"

#endif
