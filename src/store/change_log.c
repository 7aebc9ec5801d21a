#include "store/change_log.h"

#include "base/arena.h"
#include "base/packing.h"
#include "base/prefetch.h"

#include <inttypes.h>

/* It never grows, so that readers need no lock. Folds keep the chains short. */
enum { BUCKET_COUNT = 1 << 18 };

typedef _Atomic(const change_node *) node_link;

struct change_tail {
    _Atomic int64_t end;
    _Atomic(node_link *) buckets; /* NULL until there is a change */
    node_link first;
    change_node *last;
    atomic_uint_fast64_t replacements;
    atomic_uint_fast64_t patches;
    atomic_uint_fast64_t bytes;
    arena pool;
};

void change_record_write(buffer *out, slice key, const change_state *state, slice body)
{
    enum { LENGTH_BYTES = 4 };

    pack_text(out, key);

    /* The state's length is padded, so that it can be filled in afterwards. */
    size_t start = out->length;

    buffer_append_bytes(out, (char[LENGTH_BYTES]){0}, LENGTH_BYTES);
    change_state_pack(out, state);
    for (size_t i = 0, bits = (out->length - start - LENGTH_BYTES) * 2; i < LENGTH_BYTES;
         i++, bits >>= PACKED_BITS)
        out->data[start + i] =
            (char)(bits % PACKED_MORE | (i + 1 < LENGTH_BYTES ? PACKED_MORE : 0));
    pack_text(out, body);
}

status change_log_append(database *db, int64_t position, slice records, error *err)
{
    return database_execute(db,
                            SQL_WITH("INSERT INTO change_log VALUES (?, ?, ?)",
                                     sql_integer(position),
                                     sql_integer((int64_t)slice_hash(records)), sql_bytes(records)),
                            err);
}

status change_log_drop(database *db, int64_t position, error *err)
{
    return database_execute(
        db, SQL_WITH("DELETE FROM change_log WHERE position <= ?", sql_integer(position)), err);
}

static status take_head(void *context, const sql_value *cells, error *err)
{
    (void)err;
    *(log_head *)context = (log_head){cells[0].integer, cells[1].integer, cells[2].integer};
    return STATUS_OK;
}

status change_log_head(log_head *out, database *db, error *err)
{
    *out = (log_head){0};
    return database_visit(
        db,
        SQL("SELECT number, folded_at, coalesce((SELECT max(position) FROM change_log), folded_at)"
            " FROM releases ORDER BY number DESC LIMIT 1"),
        take_head, out, err);
}

change_tail *change_tail_new(int64_t start)
{
    change_tail *self = NEW(change_tail);

    self->end = start;
    return self;
}

void change_tail_free(change_tail *self)
{
    if (self == NULL)
        return;
    free(self->buckets);
    arena_free(&self->pool);
    free(self);
}

static const change_node *find_hashed(const node_link *buckets, slice key, uint64_t hash,
                                      int64_t position)
{
    const change_node *node = buckets[hash % BUCKET_COUNT];

    while (node != NULL &&
           (node->hash != hash >> 32 || node->position > position || !slice_equals(node->key, key)))
        node = node->same_bucket;
    return node;
}

static bool read_record(change_node *out, unpacker *from, int64_t position)
{
    change_state state;

    out->key = unpack_text(from);
    out->state = unpack_text(from);
    out->body = unpack_text(from);
    out->position = position;

    bool is_whole = change_state_unpack(&state, out->state) && !from->is_damaged;

    out->replaces = state.replaced_at == position || out->body.length > 0;
    return is_whole;
}

static void link_node(change_tail *self, change_node *node)
{
    uint64_t hash = slice_hash(node->key);
    node_link *bucket = &self->buckets[hash % BUCKET_COUNT];
    const change_node *earlier = find_hashed(self->buckets, node->key, hash, INT64_MAX);

    if (node->body.length == 0 && earlier != NULL)
        node->body = earlier->body;
    node->earlier = earlier;
    node->hash = (uint32_t)(hash >> 32);
    node->same_bucket = *bucket;
    atomic_store_explicit(bucket, node, memory_order_release);
    atomic_store_explicit(self->last != NULL ? &self->last->next : &self->first, node,
                          memory_order_release);
    self->last = node;
}

static status add_row(void *context, const sql_value *cells, error *err)
{
    change_tail *self = context;
    int64_t position = cells[0].integer;
    bool is_whole = (int64_t)slice_hash(cells[2].text) == cells[1].integer;
    size_t count = 0;
    size_t replacements = 0;

    for (unpacker from = {.rest = cells[2].text}; is_whole && from.rest.length > 0; count++)
        is_whole = read_record(&(change_node){0}, &from, position);
    if (!is_whole)
        return error_set(err, STATUS_CORRUPT, "the log of live changes is damaged at %" PRId64,
                         position);

    change_node *nodes = ARENA_ZEROED(&self->pool, change_node, count);
    unpacker from = {.rest = arena_copy(&self->pool, cells[2].text)};

    if (self->buckets == NULL)
        self->buckets = NEW_ARRAY(node_link, BUCKET_COUNT);
    for (size_t i = 0; i < count; i++) {
        read_record(&nodes[i], &from, position);
        link_node(self, &nodes[i]);
        replacements += nodes[i].replaces;
    }
    self->replacements += replacements;
    self->patches += count - replacements;
    self->bytes += cells[2].text.length;
    self->end = position;
    return STATUS_OK;
}

status change_tail_catch_up(change_tail *self, database *db, error *err)
{
    return database_visit(db,
                          SQL_WITH("SELECT position, checksum, records FROM change_log"
                                   " WHERE position > ? ORDER BY position",
                                   sql_integer(self->end)),
                          add_row, self, err);
}

int64_t change_tail_end(const change_tail *self)
{
    return self->end;
}

change_counts change_tail_counts(const change_tail *self)
{
    return (change_counts){self->replacements, self->patches, self->bytes};
}

const change_node *change_tail_next(const change_tail *self, const change_node *node,
                                    int64_t position)
{
    const change_node *next = node != NULL ? node->next : self->first;

    return next != NULL && next->position <= position ? next : NULL;
}

void change_tail_prefetch(const change_tail *self, uint64_t hash, int step)
{
    const node_link *buckets = self->buckets;

    if (buckets == NULL)
        return;

    const node_link *bucket = &buckets[hash % BUCKET_COUNT];
    const change_node *node = step > 0 ? *bucket : NULL;

    if (node == NULL)
        prefetch(bucket);
    else
        prefetch(step == 1 ? &node->hash : (const void *)node->same_bucket);
}

const change_node *change_tail_find(const change_tail *self, slice key, int64_t position)
{
    const node_link *buckets = self->buckets;

    return buckets != NULL ? find_hashed(buckets, key, slice_hash(key), position) : NULL;
}
