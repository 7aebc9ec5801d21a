#ifdef AISLE_HAS_POSTGRES

#include "base/url.h"
#include "sync/postgres_link.h"

#include <poll.h>

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

/* libpq's own words would quote the URL, password and all. */
static status check_url(const char *url, error *err)
{
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool is_valid = options != NULL && database_family_of(url) == FAMILY_POSTGRES &&
                    !url_has_bare_password(url);

    PQconninfoFree(options);
    if (is_valid)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "url: write it like postgres://user:password@host:5432/database, with only "
                     "libpq's parameters, and percent-encode the password");
}

/* What precedes `dbname` is a default that the URL overrides. */
static status shake_hands(postgres_link *self, const char *url, error *err)
{
    static const char *const names[] = {"fallback_application_name",
                                        "keepalives_idle",
                                        "keepalives_interval",
                                        "keepalives_count",
                                        "dbname",
                                        "client_encoding",
                                        "replication",
                                        NULL};
    const char *const values[] = {"aisle",
                                  "30",
                                  "10",
                                  "3",
                                  url,
                                  "UTF8",
                                  self->mode == POSTGRES_REPLICATION ? "database" : "false",
                                  NULL};
    PostgresPollingStatusType next = PGRES_POLLING_WRITING;

    self->connection = PQconnectStartParams(names, values, 1);
    ASSERT(self->connection != NULL);
    (void)PQsetNoticeProcessor(self->connection, ignore_notice, NULL);
    while (next != PGRES_POLLING_OK) {
        short events = next == PGRES_POLLING_READING ? POLLIN : POLLOUT;

        if (next == PGRES_POLLING_FAILED || PQstatus(self->connection) == CONNECTION_BAD)
            return postgres_fail(self, NULL, err);

        status result = database_link_wait(&events, &self->base, PQsocket(self->connection),
                                           MINIMUM(self->base.timeout, LINK_CONNECT_SECONDS), err);

        if (result != STATUS_OK)
            return result;
        next = PQconnectPoll(self->connection);
    }
    return PQsetnonblocking(self->connection, 1) == 0 ? STATUS_OK : postgres_fail(self, NULL, err);
}

/* Compiling a batch's query costs more than running it. The check of the connection ends a query
 * that we have given up on; older servers, and some systems, do not have it. */
static status prepare_session(postgres_link *self, error *err)
{
    status result = postgres_run(
        self,
        STATEMENT("SELECT set_config(name, wanted, false) FROM pg_settings JOIN (VALUES"
                  " ('DateStyle', 'ISO'), ('extra_float_digits', '1'), ('jit', 'off'),"
                  " ('idle_session_timeout', '0')) AS ours (name, wanted) USING (name)"),
        NULL, NULL, err);

    if (result == STATUS_OK)
        result = postgres_run(self, STATEMENT("SET client_connection_check_interval = '1s'"), NULL,
                              NULL, err);
    return self->state[0] != '\0' && PQstatus(self->connection) == CONNECTION_OK ? STATUS_OK
                                                                                 : result;
}

static status add_array_type(void *context, const slice *values, error *err)
{
    (void)err;
    json_set_slice(context, values[0].data, values[1]);
    return STATUS_OK;
}

status postgres_connect(postgres_link **out, live_run *run, postgres_mode mode, error *err)
{
    const char *url = json_member_string(live_run_settings(run), "url");
    postgres_link *self = NEW(postgres_link);
    status result;

    *self = (postgres_link){database_link_make(&postgres_dialect, run), .mode = mode};
    if ((result = check_url(url, err)) == STATUS_OK &&
        (result = shake_hands(self, url, err)) == STATUS_OK)
        result = prepare_session(self, err);
    *out = result == STATUS_OK ? self : NULL;
    if (result != STATUS_OK)
        postgres_close(self);
    return result;
}

void postgres_close(postgres_link *self)
{
    database_link_close((database_link *)self);
}

status postgres_link_open(database_link **out, live_run *run, error *err)
{
    postgres_link *self;
    status result = postgres_connect(&self, run, POSTGRES_QUERIES, err);

    if (result == STATUS_OK) {
        self->array_types = json_object_new_object();
        result = postgres_run(
            self,
            STATEMENT("SELECT typarray, coalesce(nullif(typbasetype, 0), oid) FROM pg_type"
                      " WHERE typarray <> 0 AND typtype <> 'c' AND typdelim = ','"),
            add_array_type, self->array_types, err);
    }
    *out = result == STATUS_OK ? &self->base : NULL;
    if (result != STATUS_OK)
        postgres_close(self);
    return result;
}

#endif
