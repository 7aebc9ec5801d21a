#include "sync/write_session.h"

#include "feed/characters.h"
#include "model/offer_copy.h"
#include "release/catalog_config.h"
#include "sync/location_patch.h"
#include "sync/write_sources.h"

#include <pthread.h>

enum { MOST_IDLE_SESSIONS = 32, MOST_KEPT_CHANGES = 64 };

struct write_desk {
    change_writers *writers;
    const char *data_folder;
    pthread_mutex_t lock;
    VECTOR(write_session *) idle;
};

struct write_session {
    write_desk *desk;
    char *catalog_name;
    catalog *target; /* NULL while there is none */
    json_object *free_settings;
    record_reader *readers[2]; /* by whether a price may be zero */

    /* Of the batch. */
    bool is_committed;
    bool has_put;
    bool knows_terms;
    record_terms terms; /* the catalog's, or {0} until they are needed and known */
    write_sources sources;
    VECTOR(change) changes;
    json_object *held; /* what the edits point to */
    arena pool;
};

write_desk *write_desk_new(change_writers *writers, const char *data_folder)
{
    write_desk *desk = NEW(write_desk);

    *desk = (write_desk){writers, data_folder, .lock = PTHREAD_MUTEX_INITIALIZER};
    return desk;
}

static void forget_batch(write_session *self)
{
    self->is_committed = false;
    self->has_put = false;
    self->knows_terms = false;
    self->terms = (record_terms){0};
    self->changes.count = 0;
    write_sources_clear(&self->sources);
    json_object_put(self->held);
    self->held = NULL;
    arena_reset(&self->pool);
}

static void free_session(write_session *self)
{
    if (self == NULL)
        return;
    record_reader_free(self->readers[0]);
    record_reader_free(self->readers[1]);
    json_object_put(self->free_settings);
    catalog_close(self->target);
    arena_free(&self->pool);
    free(self->changes.items);
    free(self->catalog_name);
    free(self);
}

void write_desk_free(write_desk *desk)
{
    for (size_t i = 0; i < desk->idle.count; i++)
        free_session(desk->idle.items[i]);
    free(desk->idle.items);
    free(desk);
}

static write_session *take_session(write_desk *desk, slice catalog_name)
{
    write_session *found = NULL;

    pthread_mutex_lock(&desk->lock);
    for (size_t i = desk->idle.count; found == NULL && i-- > 0;) {
        if (slice_is(catalog_name, desk->idle.items[i]->catalog_name)) {
            found = desk->idle.items[i];
            desk->idle.items[i] = desk->idle.items[--desk->idle.count];
        }
    }
    pthread_mutex_unlock(&desk->lock);
    if (found != NULL)
        return found;
    found = NEW(write_session);
    found->desk = desk;
    found->catalog_name = string_format("%.*s", SLICE_ARGUMENTS(catalog_name));
    found->free_settings = json_object_new_object();
    json_set_boolean(found->free_settings, "allow_free", true);
    return found;
}

status write_session_begin(write_session **out, write_desk *desk, slice catalog_name, error *err)
{
    write_session *self = take_session(desk, catalog_name);
    status result = name_check("catalog", catalog_name, err);

    if (result == STATUS_OK && self->target == NULL)
        result =
            catalog_open(&self->target, desk->data_folder, catalog_name, CATALOG_EXISTING, err);
    *out = result == STATUS_OK || result == STATUS_NOT_FOUND ? self : NULL;
    if (*out != NULL)
        return STATUS_OK;
    free_session(self);
    return result;
}

void write_session_end(write_session *self)
{
    if (self == NULL)
        return;

    write_desk *desk = self->desk;
    write_session *spare = self;

    forget_batch(self);
    if (self->target != NULL && self->changes.capacity <= MOST_KEPT_CHANGES) {
        pthread_mutex_lock(&desk->lock);
        spare = desk->idle.count == MOST_IDLE_SESSIONS ? desk->idle.items[0] : NULL;
        if (spare != NULL)
            desk->idle.items[0] = desk->idle.items[--desk->idle.count];
        VECTOR_PUSH(&desk->idle, self);
        pthread_mutex_unlock(&desk->lock);
    }
    free_session(spare);
}

static currency assumed_currency(const write_session *self, const write_source *from)
{
    return from->unit != CURRENCY_NONE ? from->unit : self->terms.currency;
}

static status prepare_reader(record_reader **out, write_session *self, const write_source *from,
                             error *err)
{
    record_reader **reader = &self->readers[from->allows_free];
    const record_options options = {.settings = from->allows_free ? self->free_settings : NULL};
    status result = *reader != NULL ? STATUS_OK : record_reader_open(reader, &options, err);

    if (result == STATUS_OK)
        result = record_reader_set_terms(
            *reader, &(record_terms){assumed_currency(self, from), self->terms.schema}, err);
    *out = *reader;
    return result;
}

/* An unpublished offer is left out, as from a feed. */
static status read_put(change *made, write_session *self, const write_source *from,
                       json_object *body, error *err)
{
    record_reader *reader;
    offer item;
    bool is_kept;
    status result;

    json_object_object_del(body, "source");
    json_set_slice(body, "id", made->id);
    if ((result = prepare_reader(&reader, self, from, err)) != STATUS_OK ||
        (result = record_read_json(&item, &is_kept, reader, body, err)) != STATUS_OK ||
        (is_kept && (result = record_reader_check_values(reader, err)) != STATUS_OK))
        return result;
    if (!is_kept) {
        made->kind = CHANGE_DELETE;
        return STATUS_OK;
    }
    made->item = offer_copy(&item, &self->pool);
    made->empties_locations = true;
    self->has_put = true;
    if (self->terms.currency == CURRENCY_NONE)
        self->terms.currency = item.currency != CURRENCY_NONE ? item.currency : from->unit;
    return STATUS_OK;
}

static status read_patch(change *made, write_session *self, const write_source *from,
                         json_object *body, error *err)
{
    offer_patch patch = {.quick = made->patch};
    status result = STATUS_OK;

    if (body != NULL && !self->terms.schema.is_records)
        result = location_patch_take(made, body, &self->pool, err);
    if (result == STATUS_OK && body != NULL)
        result = self->terms.schema.is_records ? offer_patch_read_record(&patch, body, err)
                                               : offer_patch_read(&patch, body, err);
    if (patch.quick.values.of[QUICK_PRICE] == 0 && !from->allows_free)
        patch.quick.values.of[QUICK_PRICE] = AMOUNT_NONE;
    made->patch = patch.quick;
    if (patch.rest == NULL && patch.unit == CURRENCY_NONE &&
        (patch.quick.fields != 0 || made->locations.length > 0))
        return result;
    if (self->held == NULL)
        self->held = json_object_new_array();
    json_object_array_add(self->held, patch.rest);
    made->kind = CHANGE_EDIT;
    made->edit = memcpy(ARENA_NEW(&self->pool, offer_patch), &patch, sizeof patch);
    return result;
}

/* Once for each batch. */
static status learn_terms(write_session *self, error *err)
{
    if (self->is_committed)
        forget_batch(self);
    if (self->knows_terms || self->target == NULL)
        return STATUS_OK;

    status result = catalog_config_terms(&self->terms, self->target, &self->pool, err);

    self->knows_terms = result == STATUS_OK;
    return result;
}

bool write_session_takes_quick(write_session *self)
{
    error unused;

    return learn_terms(self, &unused) == STATUS_OK && !self->terms.schema.is_records;
}

status write_session_add(write_session *self, const offer_write *asked, error *err)
{
    slice id = characters_trim(asked->id);
    write_source *from;
    status result;

    if ((result = learn_terms(self, err)) != STATUS_OK ||
        (result = offer_write_check_id(id, err)) != STATUS_OK ||
        (result = write_sources_find(&from, &self->sources, self->target, asked->source, err)) !=
            STATUS_OK)
        return result;

    change made = {asked->kind,
                   {from->name, asked->source.length},
                   arena_copy(&self->pool, id),
                   asked->version,
                   .patch = asked->quick};

    if (asked->kind != CHANGE_DELETE && asked->quick.fields == 0)
        result = offer_write_check_body(asked->body, &made, self->terms.schema.is_records, err);
    if (result == STATUS_OK && asked->kind == CHANGE_PUT)
        result = read_put(&made, self, from, asked->body, err);
    else if (result == STATUS_OK && asked->kind == CHANGE_PATCH)
        result = read_patch(&made, self, from, asked->body, err);
    if (result == STATUS_OK)
        VECTOR_PUSH(&self->changes, made);
    return result;
}

static status edit_offer(offer *out, const offer *current, const change *asked, void *context,
                         error *err)
{
    write_session *self = context;
    const write_source *from = write_sources_get(&self->sources, asked->source);
    const offer_patch only_quick = {.quick = asked->patch};
    record_reader *reader;
    status result = prepare_reader(&reader, self, from, err);

    if (result != STATUS_OK)
        return result;
    return offer_patch_apply(out, current, asked->edit != NULL ? asked->edit : &only_quick,
                             assumed_currency(self, from), reader, err);
}

static status record_sources(database *db, void *context, error *err)
{
    write_session *self = context;

    for (size_t i = 0; i < self->changes.count; i++) {
        if (self->changes.items[i].outcome == CHANGE_APPLIED)
            write_sources_get(&self->sources, self->changes.items[i].source)->is_changed = true;
    }
    return write_sources_record(&self->sources, db, err);
}

status write_session_commit(const change **out, write_session *self, error *err)
{
    change_batch batch = {self->changes.items, self->changes.count, &self->pool,
                          edit_offer,          record_sources,      self,
                          self->terms.currency};
    slice name = slice_of(self->catalog_name);
    status result = STATUS_OK;

    ASSERT(!self->is_committed && batch.count > 0);
    self->is_committed = true;
    *out = batch.changes;
    if (self->target == NULL)
        result = catalog_open(&self->target, self->desk->data_folder, name,
                              self->has_put ? CATALOG_CREATE : CATALOG_EXISTING, err);
    return result == STATUS_OK ? change_writers_commit(self->desk->writers, name, &batch, err)
                               : result;
}

status change_explain(const change *made, error *err)
{
    if (made->outcome == CHANGE_REFUSED)
        return error_set(err, STATUS_INVALID, "%s", made->refusal);
    if (made->outcome != CHANGE_NOT_FOUND)
        return STATUS_OK;
    return error_set(err, STATUS_NOT_FOUND,
                     "the source %.*s has no offer \"%.*s\" to patch; put it first",
                     SLICE_ARGUMENTS(made->source), SLICE_ARGUMENTS(slice_excerpt(made->id)));
}
