#ifdef AISLE_HAS_POSTGRES

#include "sync/postgres_stream.h"

#include "base/clock.h"

#include <poll.h>

enum {
    NAP_MILLISECONDS = 100,
    IDLE_MICROSECONDS = MICROSECONDS_PER_SECOND,      /* between commits of a position alone */
    CHECK_MICROSECONDS = 5 * MICROSECONDS_PER_SECOND, /* between looks at the tables */
    MESSAGES_PER_TURN = 50000,
};

status follower_store(follower *self, slice_list ids, uint64_t lsn, error *err)
{
    json_object *position = json_object_new_object();

    json_set_string(position, "of", self->subject);
    json_set_integer(position, "lsn", (int64_t)lsn);

    status result = row_store_refresh(self->store, ids, position, err);

    json_object_put(position);
    self->stored = lsn;
    self->stored_at = clock_microseconds();
    return result;
}

static status reply(follower *self, bool wants_reply, error *err)
{
    buffer bytes = {0};

    pgoutput_write_reply(&bytes, self->stored, clock_now_in_microseconds(), wants_reply);

    int was_queued = PQputCopyData(self->stream->connection, bytes.data, (int)bytes.length);

    buffer_free(&bytes);
    self->is_asked = false;
    return was_queued < 0 ? postgres_fail(self->stream, NULL, err)
                          : postgres_flush(self->stream, err);
}

static void report(const follower *self)
{
    int64_t lag =
        self->transactions.count > 0 ? clock_microseconds() - self->first_committed_at : 0;

    live_run_report(self->run, lag / MICROSECONDS_PER_MILLISECOND, -1);
}

static status drop_readable(void *context, const slice *values, error *err)
{
    follower *self = context;
    size_t kept = 0;

    (void)err;
    for (size_t i = 0; i < self->transactions.count; i++) {
        if (!pgoutput_is_visible(self->transactions.items[i], values[0]))
            self->transactions.items[kept++] = self->transactions.items[i];
    }
    self->transactions.count = kept;
    return STATUS_OK;
}

/* A commit is streamed before other sessions see it, and long before if it waits for a standby. */
static status wait_until_readable(follower *self, error *err)
{
    int64_t deadline = clock_microseconds() + self->link->base.timeout * MICROSECONDS_PER_SECOND;

    for (int64_t nap = 1; self->transactions.count > 0; nap = MINIMUM(2 * nap, NAP_MILLISECONDS)) {
        status result = postgres_run(self->link, STATEMENT("SELECT pg_current_snapshot()"),
                                     drop_readable, self, err);

        if (result != STATUS_OK || self->transactions.count == 0 ||
            (result = reply(self, false, err)) != STATUS_OK)
            return result;
        if (clock_microseconds() > deadline)
            return error_set(err, STATUS_SYSTEM,
                             "a commit stays unreadable, as it does while it waits for a standby; "
                             "see that those of synchronous_standby_names are up, and that it does "
                             "not match \"aisle\"");
        report(self);
        if (!live_run_sleep(self->run, nap))
            return run_stopped(err);
    }
    return STATUS_OK;
}

/* With a reply after each batch, lest the server give up on us. */
static status flush(follower *self, error *err)
{
    string_table *ids = &self->watched.ids;
    size_t next = 0;
    status result;

    if ((result = wait_until_readable(self, err)) != STATUS_OK ||
        (result = watch_list_resolve(&self->watched, self->link, err)) != STATUS_OK)
        return result;
    if (self->needs_load)
        row_store_load_again(self->store);
    self->needs_load = false;
    do {
        self->batch.count = 0;
        while (next < string_table_count(ids) && self->batch.count < live_run_batch_size(self->run))
            VECTOR_PUSH(&self->batch, string_table_get(ids, next++));
        result =
            follower_store(self, (slice_list){self->batch.items, self->batch.count},
                           next == string_table_count(ids) ? self->received : self->stored, err);
        if (result == STATUS_OK)
            result = reply(self, false, err);
        if (self->batch.count > 0)
            live_run_report(self->run,
                            (clock_microseconds() - self->first_committed_at) /
                                MICROSECONDS_PER_MILLISECOND,
                            -1);
    } while (result == STATUS_OK && next < string_table_count(ids));
    string_table_clear(ids);
    return result;
}

static void note_change(follower *self)
{
    if (self->transactions.count == 0) {
        self->first_received_at = self->heard_at;
        self->first_committed_at = self->committed_at;
    } else if (self->transactions.items[self->transactions.count - 1] == self->transaction) {
        return;
    }
    VECTOR_PUSH(&self->transactions, self->transaction);
}

static void take_message(follower *self, const pgoutput_message *message)
{
    switch (message->kind) {
    case PGOUTPUT_KEEPALIVE:
        self->is_asked |= message->wants_reply;
        if (!self->is_inside)
            self->received = MAXIMUM(self->received, message->position);
        break;
    case PGOUTPUT_BEGIN:
        self->is_inside = true;
        self->transaction = message->transaction;
        self->committed_at = self->heard_at - MAXIMUM(message->age, 0);
        break;
    case PGOUTPUT_COMMIT:
        self->is_inside = false;
        self->received = MAXIMUM(self->received, message->position);
        break;
    case PGOUTPUT_RELATION:
        (void)watch_list_take(&self->watched, message);
        break;
    case PGOUTPUT_ROW:
    case PGOUTPUT_TRUNCATE:
        note_change(self);
        self->needs_load |=
            message->kind == PGOUTPUT_TRUNCATE || !watch_list_take(&self->watched, message);
        break;
    case PGOUTPUT_OTHER:
        break;
    }
}

static status fail_stream(follower *self, error *err)
{
    PGresult *last =
        PQisBusy(self->stream->connection) == 0 ? PQgetResult(self->stream->connection) : NULL;
    status result = PQresultStatus(last) == PGRES_FATAL_ERROR
                        ? postgres_fail(self->stream, last, err)
                        : error_set(err, STATUS_SYSTEM, "PostgreSQL ended the replication");

    PQclear(last);
    return result;
}

static bool is_full(const follower *self)
{
    return watch_list_pending(&self->watched) >= live_run_batch_size(self->run) ||
           self->transactions.count >= MESSAGES_PER_TURN;
}

/* Takes what has arrived, up to a full batch. With nothing at hand it waits so long at most. */
static status receive(follower *self, int64_t milliseconds, error *err)
{
    PGconn *connection = self->stream->connection;
    status result = STATUS_OK;

    for (size_t taken = 0; result == STATUS_OK && taken < MESSAGES_PER_TURN && !is_full(self);) {
        char *bytes;
        int length = PQgetCopyData(connection, &bytes, 1);
        pgoutput_message message;

        if (length < 0)
            return fail_stream(self, err);
        if (length == 0) {
            if (poll(&(struct pollfd){PQsocket(connection), POLLIN, 0}, 1,
                     taken == 0 ? (int)milliseconds : 0) <= 0)
                break;
            if (PQconsumeInput(connection) == 0)
                return postgres_fail(self->stream, NULL, err);
            continue;
        }
        self->heard_at = clock_microseconds();
        arena_reset(&self->message);
        if ((result = pgoutput_parse(&message, (slice){bytes, (size_t)length}, &self->message,
                                     err)) == STATUS_OK)
            take_message(self, &message);
        PQfreemem(bytes);
        taken++;
    }
    return result;
}

/* In milliseconds from now. An idle slot is moved on too, or it would keep all the server's WAL. */
static int64_t time_to_flush(const follower *self)
{
    int64_t now = clock_microseconds();

    if (is_full(self))
        return 0;
    if (self->transactions.count > 0)
        return live_run_batch_wait(self->run) -
               (now - self->first_received_at) / MICROSECONDS_PER_MILLISECOND;
    if (self->received > self->stored)
        return self->is_asked
                   ? 0
                   : (self->stored_at + IDLE_MICROSECONDS - now) / MICROSECONDS_PER_MILLISECOND;
    return NAP_MILLISECONDS;
}

/* The stream is silent about a table that was replaced, or taken out of the publication. */
static status check_tables(follower *self, error *err)
{
    watch_list now = {0};
    uint64_t signature;
    status result;

    self->checked_at = clock_microseconds();
    if ((result = watch_list_read(&now, self->link, err)) == STATUS_OK &&
        (result = slot_signature(&signature, self->link, &now, err)) == STATUS_OK)
        result = signature == self->signature ? reply(self, true, err)
                                              : error_set(err, STATUS_CONFLICT,
                                                          "the watched tables or their publication "
                                                          "changed, so the source is loaded again");
    watch_list_free(&now);
    return result;
}

status follower_take_turn(follower *self, error *err)
{
    int64_t wait = time_to_flush(self);
    status result = receive(self, MAXIMUM(0, MINIMUM(wait, NAP_MILLISECONDS)), err);
    int64_t now = clock_microseconds();

    if (result != STATUS_OK)
        return result;
    if (now - self->heard_at >
            2 * CHECK_MICROSECONDS + self->link->base.timeout * MICROSECONDS_PER_SECOND &&
        self->checked_at > self->heard_at)
        return error_set(err, STATUS_SYSTEM, "PostgreSQL's replication has gone silent");
    report(self);
    if (time_to_flush(self) <= 0)
        result = flush(self, err);
    else if (self->is_asked)
        result = reply(self, false, err);
    if (result == STATUS_OK && now - self->checked_at > CHECK_MICROSECONDS)
        result = check_tables(self, err);
    return result == STATUS_OK ? row_store_tend(self->store, err) : result;
}

#endif
