#ifdef AISLE_HAS_POSTGRES

#include "sync/postgres_link.h"

#include <poll.h>
#include <stdio.h>

enum { TYPE_TEXT_SIZE = 16 };

/* The numbers of built-in types never change, and libpq has no header for them. */
static column_kind kind_of(Oid type)
{
    static const struct {
        Oid type;
        column_kind kind;
    } kinds[] = {
        {16, COLUMN_BOOLEAN},   {20, COLUMN_INTEGER},      {21, COLUMN_INTEGER},
        {23, COLUMN_INTEGER},   {114, COLUMN_JSON},        {700, COLUMN_DECIMAL},
        {701, COLUMN_DECIMAL},  {1082, COLUMN_LOCAL_TIME}, {1114, COLUMN_LOCAL_TIME},
        {1184, COLUMN_INSTANT}, {1700, COLUMN_DECIMAL},    {2950, COLUMN_UUID},
        {3802, COLUMN_JSON},
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].type == type)
            return kinds[i].kind;
    }
    return COLUMN_TEXT;
}

static void read_columns(postgres_link *self, const PGresult *result)
{
    database_link_forget_columns(&self->base);
    for (int i = 0; i < PQnfields(result); i++) {
        char type[TYPE_TEXT_SIZE];

        (void)snprintf(type, sizeof type, "%u", PQftype(result, i));

        Oid element = (Oid)json_member_integer(self->array_types, type);

        database_link_add_column(&self->base,
                                 (link_column){PQfname(result, i),
                                               kind_of(element != 0 ? element : PQftype(result, i)),
                                               .is_array = element != 0});
    }
}

/* The server names the object only in its words, so other languages get no statement. */
static void write_grant(buffer *out, postgres_link *self, slice message)
{
    static const char *const forms[][2] = {
        {"permission denied for table ", "SELECT ON "},
        {"permission denied for view ", "SELECT ON "},
        {"permission denied for materialized view ", "SELECT ON "},
        {"permission denied for schema ", "USAGE ON SCHEMA "},
    };

    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (!slice_starts_with(message, slice_of(forms[i][0])))
            continue;
        buffer_printf(out, "; as its owner, run: GRANT %s", forms[i][1]);
        database_link_write_name(out, &self->base, message.data + strlen(forms[i][0]));
        buffer_append_string(out, " TO ");
        database_link_write_name(out, &self->base, PQuser(self->connection));
        buffer_append_byte(out, ';');
    }
}

status postgres_fail(postgres_link *self, const PGresult *result, error *err)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    slice message = slice_of(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    slice lines = slice_of(PQerrorMessage(self->connection));
    buffer advice = {0};

    (void)snprintf(self->state, sizeof self->state, "%s", state != NULL ? state : "");
    if (message.length == 0)
        (void)slice_split(&message, &lines, '\n');
    else if (hint != NULL)
        buffer_printf(&advice, ". %s", hint);
    else
        write_grant(&advice, self, message);
    error_write(err, "PostgreSQL: %.*s%s", SLICE_ARGUMENTS(message), buffer_string(&advice));
    buffer_free(&advice);
    return slice_starts_with(slice_of(state), SLICE("22")) ? STATUS_CORRUPT : STATUS_SYSTEM;
}

static status receive(postgres_link *self, short events, error *err)
{
    status result = database_link_wait(&events, &self->base, PQsocket(self->connection),
                                       self->base.timeout, err);

    if (result == STATUS_OK && PQconsumeInput(self->connection) == 0)
        return postgres_fail(self, NULL, err);
    return result;
}

status postgres_flush(postgres_link *self, error *err)
{
    status result = STATUS_OK;

    for (int left; result == STATUS_OK && (left = PQflush(self->connection)) != 0;)
        result = left < 0 ? postgres_fail(self, NULL, err) : receive(self, POLLIN | POLLOUT, err);
    return result;
}

static status visit_rows(postgres_link *self, const PGresult *rows, link_visitor visit,
                         void *context, error *err)
{
    slice *values = self->base.values.items;
    status result = STATUS_OK;

    for (int row = 0; result == STATUS_OK && visit != NULL && row < PQntuples(rows); row++) {
        for (int i = 0; i < PQnfields(rows); i++)
            values[i] = PQgetisnull(rows, row, i) != 0
                            ? (slice){0}
                            : (slice){PQgetvalue(rows, row, i), (size_t)PQgetlength(rows, row, i)};
        result = visit(context, values, err);
    }
    return result;
}

static status read_results(postgres_link *self, link_visitor visit, void *context, error *err)
{
    status answer = STATUS_OK;

    for (bool is_first = true;; is_first = false) {
        status result = STATUS_OK;

        while (result == STATUS_OK && PQisBusy(self->connection) != 0)
            result = receive(self, POLLIN, err);

        PGresult *part = result == STATUS_OK ? PQgetResult(self->connection) : NULL;
        ExecStatusType kind = PQresultStatus(part);

        if (part == NULL)
            return answer != STATUS_OK ? answer : result;
        if (is_first)
            read_columns(self, part);
        if (kind == PGRES_SINGLE_TUPLE || kind == PGRES_TUPLES_OK)
            result = visit_rows(self, part, visit, context, err);
        else if (kind != PGRES_COMMAND_OK && kind != PGRES_COPY_BOTH && answer == STATUS_OK)
            answer = postgres_fail(self, part, err);
        PQclear(part);
        if (result != STATUS_OK || kind == PGRES_COPY_BOTH)
            return result;
    }
}

status postgres_run(postgres_link *self, postgres_statement statement, link_visitor visit,
                    void *context, error *err)
{
    /* Replication knows only the simple protocol. The other one refuses a second statement. */
    int was_sent = self->mode == POSTGRES_REPLICATION
                       ? PQsendQuery(self->connection, statement.text)
                       : PQsendQueryParams(self->connection, statement.text, (int)statement.count,
                                           statement.types, statement.values, NULL, NULL, 0);

    self->state[0] = '\0';
    if (was_sent == 0)
        return postgres_fail(self, NULL, err);
    (void)PQsetSingleRowMode(self->connection);

    status result = postgres_flush(self, err);

    return result == STATUS_OK ? read_results(self, visit, context, err) : result;
}

typedef struct row_list {
    const database_link *link;
    json_object *rows;
} row_list;

static status add_row(void *context, const slice *values, error *err)
{
    const row_list *list = context;
    json_object *row = json_append_object(list->rows);

    (void)err;
    for (size_t i = 0; i < list->link->columns.count; i++) {
        link_column column = list->link->columns.items[i];

        if (column.kind == COLUMN_BOOLEAN)
            json_set_boolean(row, column.name, slice_is(values[i], "t"));
        else if (values[i].data != NULL)
            json_set_slice(row, column.name, values[i]);
    }
    return STATUS_OK;
}

status postgres_select(json_object **rows, postgres_link *self, postgres_statement statement,
                       error *err)
{
    row_list list = {&self->base, json_object_new_array()};
    status result = postgres_run(self, statement, add_row, &list, err);

    *rows = result == STATUS_OK ? list.rows : NULL;
    if (result != STATUS_OK)
        json_object_put(list.rows);
    return result;
}

status postgres_select_one(json_object **row, postgres_link *self, postgres_statement statement,
                           error *err)
{
    json_object *rows;
    status result = postgres_select(&rows, self, statement, err);

    *row = json_length(rows) > 0 ? json_object_get(listed_item(rows, 0)) : NULL;
    json_object_put(rows);
    return result;
}

static status select_rows(database_link *self, const char *statement, link_visitor visit,
                          void *context, error *err)
{
    return postgres_run((postgres_link *)self, STATEMENT(statement), visit, context, err);
}

static void write_text(buffer *out, database_link *self, slice text)
{
    char *literal = PQescapeLiteral(((postgres_link *)self)->connection,
                                    text.length > 0 ? text.data : "", text.length);

    /* It fails only for text that is not UTF-8, which no row has. */
    buffer_append_string(out, literal != NULL ? literal : "NULL");
    PQfreemem(literal);
}

static void close_link(database_link *base)
{
    postgres_link *self = (postgres_link *)base;

    PQfinish(self->connection);
    json_object_put(self->array_types);
    free(self);
}

const link_dialect postgres_dialect = {
    select_rows, write_text, close_link,
    '"',         "text",     "CURRENT_TIMESTAMP AT TIME ZONE 'UTC' + INTERVAL '14 hours'",
};

#endif
