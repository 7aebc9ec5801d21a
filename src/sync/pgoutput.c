#include "sync/pgoutput.h"

#include <limits.h>

#define MICROSECONDS_FROM_1970_TO_2000 946684800000000

/* Past the end it gives zeros, and remembers that. */
typedef struct wire {
    slice rest;
    bool is_broken;
} wire;

static slice take_bytes(wire *self, size_t length)
{
    slice taken = slice_first(self->rest, length);

    self->is_broken |= taken.length < length;
    self->rest = slice_after(self->rest, length);
    return taken;
}

static uint64_t take_number(wire *self, size_t width)
{
    slice bytes = take_bytes(self, width);
    uint64_t number = 0;

    for (size_t i = 0; i < bytes.length; i++)
        number = number << CHAR_BIT | (unsigned char)bytes.data[i];
    return number;
}

static slice take_string(wire *self)
{
    slice text = take_bytes(self, strnlen(self->rest.data, self->rest.length));

    (void)take_bytes(self, 1);
    return text;
}

static slice_list take_tuple(wire *self, arena *pool)
{
    size_t count = take_number(self, sizeof(uint16_t));
    slice *values = ARENA_ZEROED(pool, slice, count);

    for (size_t i = 0; i < count && !self->is_broken; i++) {
        uint64_t form = take_number(self, 1);

        if (form == 't')
            values[i] = take_bytes(self, take_number(self, sizeof(uint32_t)));
        else /* NULL, or a large value that has not changed */
            self->is_broken |= form != 'n' && form != 'u';
    }
    return (slice_list){values, count};
}

static void take_relation(pgoutput_message *out, wire *self, arena *pool)
{
    out->kind = PGOUTPUT_RELATION;
    out->table = (uint32_t)take_number(self, sizeof(uint32_t));
    (void)take_string(self);   /* the schema */
    (void)take_string(self);   /* the name */
    (void)take_bytes(self, 1); /* the kind of replica identity */

    size_t count = take_number(self, sizeof(uint16_t));
    slice *names = ARENA_ZEROED(pool, slice, count);

    for (size_t i = 0; i < count && !self->is_broken; i++) {
        (void)take_bytes(self, 1); /* flags */
        names[i] = take_string(self);
        (void)take_bytes(self, 2 * sizeof(uint32_t)); /* the type and its modifier */
    }
    out->columns = (slice_list){names, count};
}

static void take_row(pgoutput_message *out, wire *self, uint64_t action, arena *pool)
{
    out->kind = PGOUTPUT_ROW;
    out->table = (uint32_t)take_number(self, sizeof(uint32_t));

    uint64_t part = take_number(self, 1);

    if (action != 'I' && (part == 'K' || part == 'O')) {
        out->before = take_tuple(self, pool);
        if (action == 'D')
            return;
        part = take_number(self, 1);
    }
    self->is_broken |= part != 'N' || action == 'D';
    out->after = take_tuple(self, pool);
}

static void take_data(pgoutput_message *out, wire *self, arena *pool)
{
    (void)take_bytes(self, 2 * sizeof(uint64_t)); /* two positions */

    uint64_t sent_at = take_number(self, sizeof(uint64_t));
    uint64_t type = take_number(self, 1);

    switch (type) {
    case 'B':
        out->kind = PGOUTPUT_BEGIN;
        (void)take_bytes(self, sizeof(uint64_t)); /* where its commit starts */
        out->age = (int64_t)(sent_at - take_number(self, sizeof(uint64_t)));
        out->transaction = (uint32_t)take_number(self, sizeof(uint32_t));
        break;
    case 'C':
        out->kind = PGOUTPUT_COMMIT;
        (void)take_bytes(self, 1 + sizeof(uint64_t)); /* flags, and where it starts */
        out->position = take_number(self, sizeof(uint64_t));
        (void)take_bytes(self, sizeof(uint64_t)); /* its time */
        break;
    case 'R':
        take_relation(out, self, pool);
        break;
    case 'I':
    case 'U':
    case 'D':
        take_row(out, self, type, pool);
        break;
    case 'T': {
        size_t count = take_number(self, sizeof(uint32_t));

        out->kind = PGOUTPUT_TRUNCATE;
        (void)take_bytes(self, 1 + count * sizeof(uint32_t)); /* options, and the tables */
        break;
    }
    default: /* an origin, a type or an application's own message */
        self->is_broken |= type != 'O' && type != 'Y' && type != 'M';
        self->rest.length = 0;
    }
}

status pgoutput_parse(pgoutput_message *out, slice bytes, arena *pool, error *err)
{
    wire self = {.rest = bytes};
    uint64_t type = take_number(&self, 1);

    *out = (pgoutput_message){0};
    if (type == 'k') {
        out->kind = PGOUTPUT_KEEPALIVE;
        out->position = take_number(&self, sizeof(uint64_t));
        (void)take_bytes(&self, sizeof(uint64_t)); /* the server's clock */
        out->wants_reply = take_number(&self, 1) != 0;
    } else if (type == 'w') {
        take_data(out, &self, pool);
    }
    if ((type == 'k' || type == 'w') && !self.is_broken && self.rest.length == 0)
        return STATUS_OK;
    return error_set(err, STATUS_CORRUPT,
                     "PostgreSQL sent a replication message that is not pgoutput's");
}

static void write_number(buffer *out, uint64_t number)
{
    for (size_t i = sizeof number; i-- > 0;)
        buffer_append_byte(out, (char)(number >> (i * CHAR_BIT)));
}

void pgoutput_write_reply(buffer *out, uint64_t position, int64_t now, bool wants_reply)
{
    buffer_append_byte(out, 'r');
    write_number(out, position); /* written */
    write_number(out, position); /* flushed */
    write_number(out, position); /* applied */
    write_number(out, (uint64_t)(now - MICROSECONDS_FROM_1970_TO_2000));
    buffer_append_byte(out, (char)wants_reply);
}

uint64_t pgoutput_position_parse(const char *text)
{
    const char *slash = text != NULL ? strchr(text, '/') : NULL;

    return slash != NULL ? (uint64_t)strtoul(text, NULL, 16) << 32 | strtoul(slash + 1, NULL, 16)
                         : 0;
}

/* The stream has only the low 32 bits of a transaction's number, which wrap around. */
bool pgoutput_is_visible(uint32_t transaction, slice snapshot_text)
{
    slice part = {0};
    int64_t number;

    (void)slice_split(&part, &snapshot_text, ':'); /* the oldest that is running */
    (void)slice_split(&part, &snapshot_text, ':'); /* one past the newest that has ended */
    if (!slice_to_integer(&number, part) || (int32_t)(transaction - (uint32_t)number) >= 0)
        return false;
    while (slice_split(&part, &snapshot_text, ',')) {
        if (slice_to_integer(&number, part) && (uint32_t)number == transaction)
            return false;
    }
    return true;
}
