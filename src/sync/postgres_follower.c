#ifdef AISLE_HAS_POSTGRES

#include "sync/postgres_follower.h"

#include "base/clock.h"
#include "sync/postgres_stream.h"
#include "sync/row_copier.h"

#include <inttypes.h>

/* A restored or promoted server has another timeline, and may have lost what we have seen. */
static status identify(uint64_t *end, follower *self, error *err)
{
    json_object *server = NULL;
    status result;

    if ((result = slot_signature(&self->signature, self->link, &self->watched, err)) == STATUS_OK &&
        (result = postgres_select_one(&server, self->stream, STATEMENT("IDENTIFY_SYSTEM"), err)) ==
            STATUS_OK) {
        free(self->subject);
        self->subject = string_format("%s/%s/%016" PRIx64, json_member_string(server, "systemid"),
                                      json_member_string(server, "timeline"), self->signature);
        *end = pgoutput_position_parse(json_member_string(server, "xlogpos"));
    }
    json_object_put(server);
    return result;
}

/* The position is withdrawn first, so that a slot which a crash left half made is not trusted. */
static status find_position(follower *self, error *err)
{
    json_object *position = row_store_position(self->store);
    uint64_t confirmed;
    uint64_t end;
    status result;

    self->stored = (uint64_t)json_member_integer(position, "lsn");
    if ((result = identify(&end, self, err)) != STATUS_OK ||
        (result = slot_position(&confirmed, self->link, err)) != STATUS_OK)
        return result;
    if (slice_is(json_slice(json_member(position, "of")), self->subject) && confirmed > 0 &&
        confirmed <= self->stored && self->stored <= end)
        return STATUS_OK;
    if ((result = follower_store(self, (slice_list){0}, 0, err)) != STATUS_OK ||
        (result = slot_create(self->link, self->stream, &self->watched, err)) != STATUS_OK ||
        (result = identify(&end, self, err)) != STATUS_OK ||
        (result = slot_position(&confirmed, self->link, err)) != STATUS_OK)
        return result;
    row_store_load_again(self->store);
    return follower_store(self, (slice_list){0}, confirmed, err);
}

static status start_stream(follower *self, error *err)
{
    buffer name = {0};
    buffer text = {0};

    database_link_write_name(&name, &self->link->base, slot_publication(self->run));
    buffer_printf(
        &text, "START_REPLICATION SLOT %s LOGICAL %X/%X (proto_version '1', publication_names '",
        live_run_identity(self->run), (uint32_t)(self->stored >> 32), (uint32_t)self->stored);
    for (size_t i = 0; i < name.length; i++)
        buffer_printf(&text, name.data[i] == '\'' ? "'%c" : "%c", name.data[i]);
    buffer_append_string(&text, "')");

    status result = postgres_run(self->stream, STATEMENT(buffer_string(&text)), NULL, NULL, err);

    buffer_free(&name);
    buffer_free(&text);
    self->received = self->stored;
    self->heard_at = self->checked_at = clock_microseconds();
    return result;
}

static status prepare(follower *self, error *err)
{
    status result = row_store_open(&self->store, self->run, err);

    if (result != STATUS_OK)
        return result;
    self->link = (postgres_link *)row_store_copier(self->store)->query.link;
    ASSERT(self->link->base.dialect == &postgres_dialect);
    if ((result = slot_check_server(self->link, err)) != STATUS_OK ||
        (result = watch_list_read(&self->watched, self->link, err)) != STATUS_OK ||
        (result = watch_list_try(&self->watched, self->link, err)) != STATUS_OK ||
        (result = slot_connect(&self->stream, self->link, err)) != STATUS_OK ||
        (result = find_position(self, err)) != STATUS_OK)
        return result;
    return start_stream(self, err);
}

status postgres_follow(live_run *run, error *err)
{
    follower self = {.run = run};
    status result = prepare(&self, err);

    while (result == STATUS_OK && !live_run_is_stopping(run))
        result = follower_take_turn(&self, err);
    postgres_close(self.stream);
    row_store_close(self.store);
    watch_list_free(&self.watched);
    free(self.subject);
    free(self.transactions.items);
    free(self.batch.items);
    arena_free(&self.message);
    return result;
}

status postgres_retire(live_run *run, error *err)
{
    postgres_link *link;
    status result = postgres_connect(&link, run, POSTGRES_QUERIES, err);

    if (result == STATUS_OK)
        result = slot_retire(link, err);
    postgres_close(link);
    return result;
}

#endif
