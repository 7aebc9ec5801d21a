/* What replication needs of a link to PostgreSQL. Only for builds that have libpq. */
#ifndef AISLE_SYNC_POSTGRES_LINK_H
#define AISLE_SYNC_POSTGRES_LINK_H

#include "sync/database_link.h"

#include <libpq-fe.h>

typedef enum postgres_mode { POSTGRES_QUERIES, POSTGRES_REPLICATION } postgres_mode;

typedef struct postgres_link {
    database_link base;
    PGconn *connection;
    postgres_mode mode;
    char state[sizeof "42501"]; /* the SQLSTATE of the last failure, or empty */
    json_object *array_types;   /* the element's type, by the array's */
} postgres_link;

typedef struct postgres_statement {
    const char *text;
    const char *const *values; /* of $1 and so on */
    size_t count;
    const Oid *types; /* or NULL */
} postgres_statement;

#define STATEMENT(text) ((postgres_statement){text, NULL, 0, NULL})
#define STATEMENT_WITH(text, ...)                                                                  \
    ((postgres_statement){text, (const char *[]){__VA_ARGS__},                                     \
                          COUNT_OF(((const char *[]){__VA_ARGS__})), NULL})

extern const link_dialect postgres_dialect;

/* The caller closes *out, which is NULL after a failure. */
status postgres_connect(postgres_link **out, live_run *run, postgres_mode mode, error *err);
void postgres_close(postgres_link *self);

/* The link outlives a failure that has a `state`. `visit` may be NULL. */
status postgres_run(postgres_link *self, postgres_statement statement, link_visitor visit,
                    void *context, error *err);

/* An array with an object for each row, which the caller puts; NULL after a failure. Every value is
 * text or a boolean. */
status postgres_select(json_object **rows, postgres_link *self, postgres_statement statement,
                       error *err);

/* The first row alone, or NULL if there is none. */
status postgres_select_one(json_object **row, postgres_link *self, postgres_statement statement,
                           error *err);

/* Sends all that libpq has buffered. */
status postgres_flush(postgres_link *self, error *err);

/* The error for a failed result or, with NULL, for the connection. */
status postgres_fail(postgres_link *self, const PGresult *result, error *err);

static inline bool postgres_was_denied(const postgres_link *self)
{
    return strcmp(self->state, "42501") == 0;
}

#endif
