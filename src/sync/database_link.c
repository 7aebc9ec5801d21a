#include "sync/database_link.h"

#include "base/clock.h"
#include "base/quantity.h"
#include "base/utf8_text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>

enum { USUAL_TIMEOUT = 120, NAP_MILLISECONDS = 50, MOST_INTEGER_DIGITS = 20 };

database_family database_family_of(const char *url)
{
    slice text = slice_of(url);

    if (slice_starts_with(text, SLICE("postgres://")) ||
        slice_starts_with(text, SLICE("postgresql://")))
        return FAMILY_POSTGRES;
    if (slice_starts_with(text, SLICE("mysql://")) || slice_starts_with(text, SLICE("mariadb://")))
        return FAMILY_MYSQL;
    return FAMILY_UNKNOWN;
}

status database_link_open(database_link **out, live_run *run, error *err)
{
    *out = NULL;
    switch (database_family_of(json_member_string(live_run_settings(run), "url"))) {
    case FAMILY_POSTGRES:
#ifdef AISLE_HAS_POSTGRES
        return postgres_link_open(out, run, err);
#else
        return error_set(err, STATUS_INVALID, POSTGRES_MISSING);
#endif
    case FAMILY_MYSQL:
#ifdef AISLE_HAS_MYSQL
        return mysql_link_open(out, run, err);
#else
        return error_set(err, STATUS_INVALID, MYSQL_MISSING);
#endif
    default:
        return error_set(err, STATUS_INVALID, "url: start it with postgres:// or mysql://");
    }
}

void database_link_close(database_link *self)
{
    if (self == NULL)
        return;
    free(self->columns.items);
    free(self->values.items);
    arena_free(&self->names);
    self->dialect->close(self);
}

void database_link_write_name(buffer *out, const database_link *self, const char *name)
{
    char quote = self->dialect->name_quote;

    buffer_append_byte(out, quote);
    for (; *name != '\0'; name++) {
        if (*name == quote)
            buffer_append_byte(out, quote);
        buffer_append_byte(out, *name);
    }
    buffer_append_byte(out, quote);
}

/* In `shape`, 9 is a digit and x a hexadecimal one. It repeats for as long as the text is. */
static bool has_shape(slice text, slice shape)
{
    for (size_t i = 0; i < text.length; i++) {
        char wanted = shape.data[i % shape.length];
        char found = text.data[i];

        if (wanted == '9'   ? !ascii_is_digit(found)
            : wanted == 'x' ? isxdigit((unsigned char)found) == 0
                            : found != wanted)
            return false;
    }
    return text.length > 0 && text.length % shape.length == 0;
}

/* With no quotes, so that the comparison is of integers whatever the column's width. */
static bool write_integer(buffer *out, slice text)
{
    slice digits = slice_after(text, slice_starts_with(text, SLICE("-")));

    if (!has_shape(digits, SLICE("9")) || digits.length > MOST_INTEGER_DIGITS)
        return false;
    buffer_append(out, text);
    return true;
}

bool database_link_write_value(buffer *out, database_link *self, column_kind kind, slice text)
{
    const slice uuid = SLICE("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx");

    if (kind == COLUMN_INTEGER)
        return write_integer(out, text);
    if (kind == COLUMN_BYTES) {
        if (!has_shape(text, SLICE("xx")))
            return false;
        buffer_printf(out, "X'%.*s'", SLICE_ARGUMENTS(text));
        return true;
    }
    if (kind == COLUMN_UUID ? text.length != uuid.length || !has_shape(text, uuid)
                            : !utf8_is_text(text))
        return false;
    self->dialect->write_text(out, self, text);
    return true;
}

database_link database_link_make(const link_dialect *dialect, live_run *run)
{
    database_link made = {.dialect = dialect, .run = run};

    if (!duration_parse(&made.timeout,
                        json_slice(json_member(live_run_settings(run), "query_timeout"))))
        made.timeout = USUAL_TIMEOUT;
    return made;
}

void database_link_forget_columns(database_link *self)
{
    self->columns.count = 0;
    self->values.count = 0;
    arena_reset(&self->names);
}

void database_link_add_column(database_link *self, link_column column)
{
    column.name = arena_copy(&self->names, slice_of(column.name)).data;
    VECTOR_PUSH(&self->columns, column);
    VECTOR_PUSH(&self->values, (slice){0});
}

status database_link_wait(short *events, const database_link *self, int socket, int64_t seconds,
                          error *err)
{
    int64_t deadline = clock_microseconds() + seconds * MICROSECONDS_PER_SECOND;
    struct pollfd watched = {.fd = socket, .events = *events};

    while (!live_run_is_stopping(self->run)) {
        int ready = poll(&watched, 1, NAP_MILLISECONDS);

        if (ready > 0) {
            *events = watched.revents;
            return STATUS_OK;
        }
        if (ready < 0 && errno != EINTR)
            return error_system(err, "cannot wait for the database");
        if (clock_microseconds() > deadline)
            return error_set(err, STATUS_SYSTEM,
                             "the database gave no answer for %" PRId64
                             " s; see whether it is reachable and what it waits for, or raise "
                             "query_timeout",
                             seconds);
    }
    return run_stopped(err);
}
