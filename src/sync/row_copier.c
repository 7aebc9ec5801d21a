#include "sync/row_copier.h"

#include "base/utf8_text.h"
#include "feed/characters.h"
#include "sync/live_open.h"

#include <inttypes.h>

enum { MOST_EXAMPLES = 5, MOST_LETTER_BYTES = 16 * KIB };

void drift_tally_add(drift_tally *self, drift_kind kind, slice id)
{
    if (self->counts[kind]++ < MOST_EXAMPLES)
        (void)string_table_add(&self->examples[kind], id);
}

void drift_tally_free(drift_tally *self)
{
    for (size_t i = 0; i < DRIFT_KINDS; i++)
        string_table_free(&self->examples[i]);
}

status row_copier_open(row_copier *out, live_run *run, error *err)
{
    status result = row_query_open(&out->query, run, err);

    out->folder = string_format("%s/rows/%016" PRIx64, live_run_catalog(run)->folder,
                                slice_hash(slice_of(live_run_source(run))));
    out->queue_folder = string_format("%s/queue", out->folder);
    return result == STATUS_OK ? files_make_folder(out->queue_folder, err) : result;
}

void row_copier_close(row_copier *self)
{
    row_query_close(&self->query);
    free(self->folder);
    free(self->queue_folder);
}

static status wait_for_lock(folder_lock *out, live_run *run, const char *folder, error *err)
{
    status result;

    while ((result = folder_lock_take(out, folder, LOCK_EXCLUSIVE_IF_FREE, err)) ==
           STATUS_CONFLICT) {
        if (!live_run_sleep(run, 1))
            return run_stopped(err);
    }
    return result;
}

/* Whoever is next holds the queue's lock, so a load cannot take every turn. */
static status take_turn(folder_lock *out, row_copier *self, error *err)
{
    folder_lock next = {0};
    status result = wait_for_lock(&next, self->query.run, self->queue_folder, err);

    if (result == STATUS_OK)
        result = wait_for_lock(out, self->query.run, self->folder, err);
    folder_lock_release(&next);
    return result;
}

typedef struct copying {
    live_run *run;
    slice source;
    copy_options options;
    view *stored; /* or NULL */
    offer_reader *reader;
    string_table given; /* the ids of the rows that are offers */
    buffer scratch;
} copying;

static status tally_offer(copying *self, const offer *item, error *err)
{
    offer before;

    if (self->stored == NULL || !view_has_offer(self->stored, self->source, item->id)) {
        drift_tally_add(self->options.tally, DRIFT_ADDED, item->id);
        return STATUS_OK;
    }

    status result =
        view_read_offer(&before, self->stored, self->reader, self->source, item->id, err);

    if (result == STATUS_OK &&
        offer_hash(&before, &self->scratch) != offer_hash(item, &self->scratch))
        drift_tally_add(self->options.tally, DRIFT_CHANGED, item->id);
    return result;
}

static void set_aside(copying *self, const query_row *row, const char *reason)
{
    live_run_set_aside(self->run, row->id, slice_first(json_text(row->values), MOST_LETTER_BYTES),
                       reason);
}

static status take_row(void *context, const query_row *row, error *err)
{
    copying *self = context;
    size_t known = string_table_count(&self->given);

    if (row->rejection != NULL)
        set_aside(self, row, row->rejection);
    if (row->rejection != NULL && self->options.tally != NULL && self->options.keeps_offers)
        self->options.tally->rejected++;
    if (row->item == NULL)
        return STATUS_OK;
    live_run_put(self->run, row->item, VERSION_NONE);
    if (string_table_add(&self->given, row->id) == known)
        return self->options.tally != NULL ? tally_offer(self, row->item, err) : STATUS_OK;
    set_aside(self, row,
              "the query gives several rows with this id, and the last one counts; gather child "
              "rows into a list");
    return STATUS_OK;
}

typedef struct padded_search {
    string_table wanted; /* ids */
    VECTOR(slice) keys;
    arena pool;
} padded_search;

static status note_padded(void *context, const slice *values, error *err)
{
    padded_search *search = context;
    slice id = characters_trim(values[0]);

    (void)err;
    if (id.length < values[0].length && string_table_find(&(uint32_t){0}, &search->wanted, id))
        VECTOR_PUSH(&search->keys, arena_copy(&search->pool, values[0]));
    return STATUS_OK;
}

/* An id that gave no offer may still have a row, whose key has spaces around it. */
static status read_padded(copying *self, row_query *query, slice_list keys, error *err)
{
    padded_search search = {0};
    status result = STATUS_OK;

    for (size_t i = 0; self->options.are_keys_trimmed && i < keys.count; i++) {
        slice id = characters_trim(keys.items[i]);

        if (!string_table_find(&(uint32_t){0}, &self->given, id))
            (void)string_table_add(&search.wanted, id);
    }
    if (string_table_count(&search.wanted) > 0 &&
        (result = row_query_list_padded_keys(query, note_padded, &search, err)) == STATUS_OK)
        result = row_query_read(query, (slice_list){search.keys.items, search.keys.count}, take_row,
                                self, err);
    string_table_free(&search.wanted);
    free(search.keys.items);
    arena_free(&search.pool);
    return result;
}

static void remove_absent(copying *self, slice_list keys)
{
    for (size_t i = 0; i < keys.count; i++) {
        slice id = characters_trim(keys.items[i]);

        if (id.length == 0 || !utf8_is_text(id) ||
            string_table_find(&(uint32_t){0}, &self->given, id))
            continue;
        if (self->options.keeps_offers || self->stored == NULL ||
            !view_has_offer(self->stored, self->source, id)) {
            live_run_settle_letter(self->run, id);
            continue;
        }
        live_run_delete(self->run, id, VERSION_NONE);
        if (self->options.tally != NULL)
            drift_tally_add(self->options.tally, DRIFT_REMOVED, id);
    }
}

status row_copier_copy(row_copier *self, slice_list keys, copy_options options, error *err)
{
    live_run *run = self->query.run;

    if (keys.count == 0)
        return live_run_commit(run, options.checkpoint, err);

    copying state = {run, slice_of(live_run_source(run)), options, .reader = offer_reader_new()};
    folder_lock lock = {0};
    status result;

    if ((result = take_turn(&lock, self, err)) == STATUS_OK &&
        (result = live_run_view(&state.stored, run, err)) == STATUS_OK &&
        (result = row_query_read(&self->query, keys, take_row, &state, err)) == STATUS_OK &&
        (result = read_padded(&state, &self->query, keys, err)) == STATUS_OK) {
        remove_absent(&state, keys);
        result = live_run_commit(run, options.checkpoint, err);
    }
    folder_lock_release(&lock);
    offer_reader_free(state.reader);
    view_release(state.stored);
    string_table_free(&state.given);
    buffer_free(&state.scratch);
    return result;
}
