#ifdef AISLE_HAS_MYSQL

#include "sync/database_link.h"
#include "sync/mysql_address.h"

#include <mysql.h>
#include <mysqld_error.h>
#include <poll.h>
#include <pthread.h>
#include <sodium.h>
#include <sys/socket.h>

enum { BINARY_CHARACTER_SET = 63, LIBRARY_STACK_BYTES = 512 * KIB };

typedef struct mysql_link {
    database_link base;
    MYSQL *connection;
    char *grant;      /* the statement that lets this account read */
    status outcome;   /* of the waits */
    int64_t patience; /* in seconds */
    arena row;
} mysql_link;

/* What the library is to go on with. A call cannot be left half done, so one that we give up on is
 * made to fail. */
static int await(mysql_link *self, int wanted, error *err)
{
    short events = (short)(((wanted & MYSQL_WAIT_READ) != 0 ? POLLIN : 0) |
                           ((wanted & MYSQL_WAIT_WRITE) != 0 ? POLLOUT : 0));
    int socket = mysql_get_socket(self->connection);

    if (self->outcome == STATUS_OK)
        self->outcome = database_link_wait(&events, &self->base, socket, self->patience, err);
    if (self->outcome == STATUS_OK)
        return wanted & (MYSQL_WAIT_READ | MYSQL_WAIT_WRITE);
    (void)shutdown(socket, SHUT_RDWR);
    return MYSQL_WAIT_TIMEOUT;
}

static status fail(mysql_link *self, error *err)
{
    unsigned code = mysql_errno(self->connection);
    bool is_denied = code == ER_TABLEACCESS_DENIED_ERROR || code == ER_COLUMNACCESS_DENIED_ERROR;
    bool is_unsuited = code == ER_CANT_AGGREGATE_2COLLATIONS ||
                       code == ER_CANT_AGGREGATE_3COLLATIONS ||
                       code == ER_CANT_AGGREGATE_NCOLLATIONS;

    if (self->outcome != STATUS_OK)
        return self->outcome;
    return error_set(err, is_unsuited ? STATUS_CORRUPT : STATUS_SYSTEM, "MySQL: %s%s",
                     mysql_error(self->connection),
                     is_denied && self->grant != NULL ? self->grant : "");
}

static column_kind kind_of(const MYSQL_FIELD *described)
{
    MARIADB_CONST_STRING format;

    if (mariadb_field_attr(&format, described, MARIADB_FIELD_ATTR_FORMAT_NAME) == 0 &&
        slice_is((slice){format.str, format.length}, "json"))
        return COLUMN_JSON;
    switch (described->type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
        return COLUMN_INTEGER;
    case MYSQL_TYPE_NEWDECIMAL:
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
        return COLUMN_DECIMAL;
    case MYSQL_TYPE_JSON:
        return COLUMN_JSON;
    case MYSQL_TYPE_TIMESTAMP:
        return COLUMN_UTC_TIME;
    case MYSQL_TYPE_DATE:
    case MYSQL_TYPE_DATETIME:
        return COLUMN_LOCAL_TIME;
    case MYSQL_TYPE_BIT:
        return described->length == 1 ? COLUMN_BOOLEAN : COLUMN_BYTES;
    case MYSQL_TYPE_STRING:
        return described->charsetnr == BINARY_CHARACTER_SET ? COLUMN_BYTES : COLUMN_TEXT;
    default:
        return COLUMN_TEXT;
    }
}

static slice spell(mysql_link *self, column_kind kind, slice raw)
{
    if (raw.length == 0 || (kind != COLUMN_BOOLEAN && kind != COLUMN_BYTES))
        return raw;
    if (kind == COLUMN_BOOLEAN)
        return raw.data[0] == 1 || raw.data[0] == '1' ? SLICE("t") : SLICE("f");

    char *digits = ARENA_ARRAY(&self->row, char, 2 * raw.length + 1);

    return slice_of(
        sodium_bin2hex(digits, 2 * raw.length + 1, (const unsigned char *)raw.data, raw.length));
}

static status visit_rows(mysql_link *self, MYSQL_RES *rows, link_visitor visit, void *context,
                         error *err)
{
    database_link *base = &self->base;
    status result = STATUS_OK;

    while (result == STATUS_OK) {
        MYSQL_ROW row;

        for (int wanted = mysql_fetch_row_start(&row, rows); wanted != 0;)
            wanted = mysql_fetch_row_cont(&row, rows, await(self, wanted, err));
        if (row == NULL)
            return mysql_errno(self->connection) != 0 ? fail(self, err) : self->outcome;

        const unsigned long *lengths = mysql_fetch_lengths(rows);

        arena_reset(&self->row);
        for (size_t i = 0; i < base->columns.count; i++)
            base->values.items[i] =
                spell(self, base->columns.items[i].kind, (slice){row[i], lengths[i]});
        if (visit != NULL)
            result = visit(context, base->values.items, err);
    }
    /* Freeing the result would first read all the rest. */
    (void)shutdown(mysql_get_socket(self->connection), SHUT_RDWR);
    return result;
}

static status select_rows(database_link *base, const char *statement, link_visitor visit,
                          void *context, error *err)
{
    mysql_link *self = (mysql_link *)base;
    int failed;

    for (int wanted =
             mysql_real_query_start(&failed, self->connection, statement, strlen(statement));
         wanted != 0;)
        wanted = mysql_real_query_cont(&failed, self->connection, await(self, wanted, err));
    if (failed != 0 || self->outcome != STATUS_OK)
        return fail(self, err);
    database_link_forget_columns(base);
    if (mysql_field_count(self->connection) == 0)
        return STATUS_OK;

    MYSQL_RES *rows = mysql_use_result(self->connection);

    if (rows == NULL)
        return fail(self, err);
    for (const MYSQL_FIELD *described; (described = mysql_fetch_field(rows)) != NULL;)
        database_link_add_column(base, (link_column){described->name, .kind = kind_of(described)});

    status result = visit_rows(self, rows, visit, context, err);

    mysql_free_result(rows);
    return result;
}

static void write_text(buffer *out, database_link *self, slice text)
{
    buffer_append_byte(out, '\'');

    char *room = buffer_reserve(out, 2 * text.length + 1);

    out->length +=
        mysql_real_escape_string(((mysql_link *)self)->connection, room, text.data, text.length);
    buffer_append_byte(out, '\'');
}

static void close_link(database_link *base)
{
    mysql_link *self = (mysql_link *)base;

    mysql_close(self->connection);
    arena_free(&self->row);
    free(self->grant);
    free(self);
}

static const link_dialect mysql_dialect = {
    select_rows, write_text, close_link, '`', "CHAR", "UTC_TIMESTAMP() + INTERVAL 14 HOUR",
};

static status shake_hands(mysql_link *self, const mysql_address *address, error *err)
{
    const size_t stack = LIBRARY_STACK_BYTES;
    const unsigned protocol = address->socket != NULL ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
    const unsigned sends_files = 0;
    const my_bool encrypts = (my_bool)(address->tls != TLS_DISABLED);
    const my_bool verifies = (my_bool)(address->tls == TLS_VERIFY_IDENTITY);
    MYSQL *connection = self->connection;
    MYSQL *connected;

    ASSERT(mysql_options(connection, MYSQL_OPT_NONBLOCK, &stack) == 0);
    (void)mysql_options(connection, MYSQL_OPT_PROTOCOL, &protocol);
    (void)mysql_options(connection, MYSQL_OPT_LOCAL_INFILE, &sends_files);
    (void)mysql_options(connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (encrypts != 0)
        (void)mysql_ssl_set(connection, address->key, address->certificate, address->authority,
                            NULL, NULL);
    (void)mysql_options(connection, MYSQL_OPT_SSL_ENFORCE, &encrypts);
    (void)mysql_options(connection, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
    for (int wanted = mysql_real_connect_start(&connected, connection, address->host, address->user,
                                               address->password, address->database, address->port,
                                               address->socket, 0);
         wanted != 0;)
        wanted = mysql_real_connect_cont(&connected, connection, await(self, wanted, err));
    if (connected == NULL || self->outcome != STATUS_OK)
        return fail(self, err);
    if (encrypts != 0 && mysql_get_ssl_cipher(connection) == NULL)
        return error_set(
            err, STATUS_SYSTEM,
            "MySQL: the server has no TLS; set it up, or take ssl-mode out of the url");
    return STATUS_OK;
}

static status note_grant(void *context, const slice *values, error *err)
{
    mysql_link *self = context;
    const char *host = strrchr(values[0].data, '@');
    buffer text = {0};

    (void)err;
    if (host == NULL || values[1].data == NULL)
        return STATUS_OK;
    buffer_append_string(&text, "; as an administrator, run: GRANT SELECT ON ");
    database_link_write_name(&text, &self->base, values[1].data);
    buffer_append_string(&text, ".* TO ");
    write_text(&text, &self->base, slice_first(values[0], (size_t)(host - values[0].data)));
    buffer_append_byte(&text, '@');
    write_text(&text, &self->base, slice_of(host + 1));
    self->grant = string_format("%s;", buffer_string(&text));
    buffer_free(&text);
    return STATUS_OK;
}

/* Without autocommit every read would see the first one's snapshot. A list that is cut short has to
 * be one that is too long for an offer anyway. */
static status prepare_session(mysql_link *self, error *err)
{
    status result =
        select_rows(&self->base,
                    "SET autocommit = 1, time_zone = '+00:00', net_write_timeout = 600,"
                    " group_concat_max_len = 2097152, sql_select_limit = 18446744073709551615",
                    NULL, NULL, err);

    if (result != STATUS_OK)
        return result;
    return select_rows(&self->base, "SELECT CURRENT_USER(), DATABASE()", note_grant, self, err);
}

static void start_library(void)
{
    ASSERT(mysql_library_init(0, NULL, NULL) == 0);
}

status mysql_link_open(database_link **out, live_run *run, error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    mysql_link *self = NEW(mysql_link);
    mysql_address address;
    status result;

    pthread_once(&once, start_library);
    *self = (mysql_link){database_link_make(&mysql_dialect, run), .connection = mysql_init(NULL)};
    ASSERT(self->connection != NULL);
    self->patience = MINIMUM(self->base.timeout, LINK_CONNECT_SECONDS);
    if ((result = mysql_address_parse(&address, json_member_string(live_run_settings(run), "url"),
                                      &self->row, err)) == STATUS_OK &&
        (result = shake_hands(self, &address, err)) == STATUS_OK)
        result = prepare_session(self, err);
    self->patience = self->base.timeout;
    *out = result == STATUS_OK ? &self->base : NULL;
    if (result != STATUS_OK)
        database_link_close(&self->base);
    return result;
}

#endif
