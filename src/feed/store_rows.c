#include "feed/store_rows.h"

#include "base/integer_sort.h"
#include "feed/location_columns.h"

enum { BATCH_BYTES = 2 * MIB };

/* After every row of the feed, and the same in every import. */
static const uint64_t gathered_position = (uint64_t)1 << 62;

typedef struct gathered_key {
    uint64_t first_position;
    uint64_t last_chunk;
    record first_row;
    buffer rows; /* varints: the store, the stock, and how many chunks after the row before */
    bool is_written;
} gathered_key;

/* One worker's. */
typedef struct store_rows {
    string_table keys;
    VECTOR(gathered_key) gathered; /* beside those */
    string_table stores;
    uint32_t *ranks; /* of those among all the workers' stores, once all rows are read */
    arena pool;
} store_rows;

typedef struct store_row {
    int64_t stock;
    uint64_t chunk;
} store_row;

typedef struct rows_writer {
    staging *job;
    string_table stores;
    uint32_t *by_rank;
    VECTOR(store_row) rows;   /* of one key */
    VECTOR(uint64_t) ordered; /* a store's rank, then a place among those */
    buffer list;
    size_t bytes; /* in the batch */
} rows_writer;

void store_rows_free(store_rows *self)
{
    if (self == NULL)
        return;
    for (size_t i = 0; i < self->gathered.count; i++)
        buffer_free(&self->gathered.items[i].rows);
    string_table_free(&self->keys);
    string_table_free(&self->stores);
    arena_free(&self->pool);
    free(self->gathered.items);
    free(self->ranks);
    free(self);
}

static record copy_record(const record *fields, arena *pool)
{
    record_field *copies = ARENA_ARRAY(pool, record_field, fields->count);

    for (size_t i = 0; i < fields->count; i++)
        copies[i] =
            (record_field){fields->fields[i].name, arena_copy(pool, fields->fields[i].value)};
    return (record){copies, fields->count};
}

static bool is_as_sent(const stage_worker *worker, const record *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        if (reshape_column(&worker->shaper, &fields->fields[i])->origin != ORIGIN_FEED)
            return false;
    }
    return true;
}

bool store_rows_gather(stage_worker *worker, const offer *row, const record *fields,
                       const provenance *from)
{
    location_cursor each;

    /* A count such as 1.200 is read again once the whole feed has shown what it means. */
    if (worker->maker.store == NULL || from->was_reported ||
        (worker->maker.clues.ambiguous & ROLE_BIT(ROLE_STOCK)) != 0 || !is_as_sent(worker, fields))
        return false;
    if (worker->by_store == NULL)
        worker->by_store = NEW(store_rows);

    store_rows *self = worker->by_store;
    uint64_t chunk_number = from->position >> POSITION_ROW_BITS;

    FOR_EACH_LOCATION (&each, row->locations) {
        uint32_t number = string_table_add(&self->keys, buffer_slice(&worker->scratch));

        if (number == self->gathered.count)
            VECTOR_PUSH(&self->gathered, (gathered_key){from->position, .first_row = copy_record(
                                                                            fields, &self->pool)});

        gathered_key *key = &self->gathered.items[number];

        pack_integer(&key->rows, string_table_add(&self->stores, each.name));
        pack_integer(&key->rows, each.stock);
        pack_integer(&key->rows, (int64_t)(chunk_number - key->last_chunk));
        key->last_chunk = chunk_number;
    }
    return true;
}

static void rank_stores(rows_writer *self)
{
    const stage_worker *workers = self->job->workers;
    const stage_worker *end = workers + self->job->worker_count;

    for (const stage_worker *worker = workers; worker < end; worker++) {
        store_rows *own = worker->by_store;

        if (own != NULL)
            own->ranks = NEW_ARRAY(uint32_t, string_table_count(&own->stores));
        for (size_t i = 0; own != NULL && i < string_table_count(&own->stores); i++)
            own->ranks[i] = string_table_add(&self->stores, string_table_get(&own->stores, i));
    }
    self->by_rank = string_table_order(&self->stores);

    uint32_t *ranks = NEW_ARRAY(uint32_t, string_table_count(&self->stores));

    for (uint32_t rank = 0; rank < string_table_count(&self->stores); rank++)
        ranks[self->by_rank[rank]] = rank;
    for (const stage_worker *worker = workers; worker < end; worker++) {
        store_rows *own = worker->by_store;

        for (size_t i = 0; own != NULL && i < string_table_count(&own->stores); i++)
            own->ranks[i] = ranks[own->ranks[i]];
    }
    free(ranks);
}

static void take_rows(rows_writer *self, const store_rows *owner, gathered_key *key)
{
    uint64_t chunk_number = 0;

    for (unpacker from = {.rest = buffer_slice(&key->rows)}; from.rest.length > 0;) {
        uint64_t rank = owner->ranks[unpack_integer(&from)];
        int64_t stock = unpack_integer(&from);

        chunk_number += (uint64_t)unpack_integer(&from);
        VECTOR_PUSH(&self->ordered, rank << 32 | self->rows.count);
        VECTOR_PUSH(&self->rows, (store_row){stock, chunk_number});
    }
    buffer_free(&key->rows);
    key->is_written = true;
}

/* Of several rows for one store, the feed's last wins. */
static slice pack_rows(rows_writer *self)
{
    location_writer writer = {.out = &self->list};
    size_t count = self->ordered.count;

    VECTOR_RESERVE(&self->ordered, count);

    uint64_t *ordered = self->ordered.items;

    integer_sort(ordered, ordered + count, count);
    buffer_clear(&self->list);
    for (size_t at = 0; at < count;) {
        uint64_t rank = ordered[at] >> 32;
        store_row last = {0};

        for (; at < count && ordered[at] >> 32 == rank; at++) {
            store_row next = self->rows.items[(uint32_t)ordered[at]];

            last = next.chunk >= last.chunk ? next : last;
        }
        location_write(&writer, string_table_get(&self->stores, self->by_rank[rank]), last.stock);
    }
    self->rows.count = 0;
    self->ordered.count = 0;
    /* What is past the limit will be rejected, and then kept only as a spare. */
    return slice_first(buffer_slice(&self->list), RECORD_MAX_BYTES);
}

static void write_key(rows_writer *self, slice name, const gathered_key *first)
{
    stage_worker *worker = &self->job->workers[0];
    reshaper *shaper = &worker->shaper;

    for (size_t i = 0; i < self->job->worker_count; i++) {
        store_rows *own = self->job->workers[i].by_store;
        uint32_t number;

        if (own == NULL || !string_table_find(&number, &own->keys, name))
            continue;
        take_rows(self, own, &own->gathered.items[number]);
        if (own->gathered.items[number].first_position < first->first_position)
            first = &own->gathered.items[number];
    }
    reshape_start(shaper);
    for (size_t i = 0; i < first->first_row.count; i++) {
        VECTOR_PUSH(&shaper->fields, first->first_row.fields[i]);
        self->bytes += first->first_row.fields[i].value.length;
    }
    reshape_derive(shaper, ROLE_STOCK_BY_LOCATION,
                   packed_locations_wrap(pack_rows(self), &shaper->text));
    stage_record(worker, reshape_record(shaper),
                 &(provenance){.position = gathered_position, .was_reported = true});
    self->bytes += self->list.length;
}

static status write_keys_of(rows_writer *self, const store_rows *own, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < own->gathered.count; i++) {
        if (!own->gathered.items[i].is_written)
            write_key(self, string_table_get(&own->keys, i), &own->gathered.items[i]);
        if (self->bytes >= BATCH_BYTES || i + 1 == own->gathered.count) {
            result = stage_worker_flush(&self->job->workers[0], self->job->writer, UINT64_MAX, err);
            self->bytes = 0;
        }
    }
    return result;
}

status store_rows_write(staging *job, error *err)
{
    rows_writer self = {.job = job};
    status result = STATUS_OK;

    if (!job->rules.is_supplement)
        return STATUS_OK;
    stage_worker_update_columns(&job->workers[0]);
    rank_stores(&self);
    for (size_t i = 0; i < job->worker_count; i++) {
        if (result == STATUS_OK && job->workers[i].by_store != NULL)
            result = write_keys_of(&self, job->workers[i].by_store, err);
        store_rows_free(job->workers[i].by_store);
        job->workers[i].by_store = NULL;
    }
    string_table_free(&self.stores);
    buffer_free(&self.list);
    free(self.by_rank);
    free(self.rows.items);
    free(self.ordered.items);
    return result;
}

static void stage_row_of(stage_worker *worker, const record *first, const location_cursor *store,
                         const provenance *from)
{
    reshaper *shaper = &worker->shaper;

    reshape_start(shaper);
    for (size_t i = 0; i < first->count; i++) {
        record_field item = first->fields[i];
        const column *meaning = reshape_column(shaper, &item);

        if (meaning->store_rank > 0) {
            item.value = store->name;
        } else if ((meaning->roles & ROLES_OF_STOCK) != 0) {
            buffer_append_integer(&shaper->scratch, store->stock);
            item.value = reshape_take_scratch(shaper);
        }
        if (meaning->origin != ORIGIN_DIALECT)
            VECTOR_PUSH(&shaper->fields, item);
    }
    stage_record(worker, reshape_record(shaper), from);
}

bool store_rows_scatter(stage_worker *worker, const record *fields, const provenance *from)
{
    provenance of_row = *from;
    slice list = {0};
    location_cursor each;

    if (from->position != gathered_position)
        return false;
    for (size_t i = 0; i < fields->count; i++)
        packed_locations_unwrap(&list, fields->fields[i].value);
    FOR_EACH_LOCATION (&each, list) {
        of_row.position++;
        stage_row_of(worker, fields, &each, &of_row);
    }
    return true;
}
