#include "sync/change_group.h"

#include "base/clock.h"
#include "feed/stored_locations.h"
#include "model/offer_bytes.h"
#include "model/offer_edit.h"
#include "sync/location_patch.h"

typedef struct pending_key {
    change_state state;
    slice body; /* of a put that is in the log or in this group */
} pending_key;

struct change_group {
    const view *before;
    int64_t position;
    string_table keys;
    VECTOR(pending_key) pending; /* beside those */
    offer_reader *reader;
    arena bodies;
    buffer key;
    location_patches locations; /* of that key, as it was found */
    buffer packed;
    buffer other;
};

static int64_t latest_floor(const manifest_sources *list, int64_t latest)
{
    for (size_t i = 0; i < list->count; i++)
        latest = MAXIMUM(latest, list->items[i].floor);
    return latest;
}

change_group *change_group_new(const view *before)
{
    const manifest *release = &before->release;
    change_group *self = NEW(change_group);
    int64_t latest =
        latest_floor(&release->removed, latest_floor(&release->sources, before->position));

    /* A clock that was set back must not make a write look older than what it follows. */
    *self = (change_group){before, MAXIMUM(clock_now_in_microseconds(), latest + 1),
                           .reader = offer_reader_new()};
    return self;
}

void change_group_free(change_group *self)
{
    if (self == NULL)
        return;
    string_table_free(&self->keys);
    offer_reader_free(self->reader);
    arena_free(&self->bodies);
    buffer_free(&self->key);
    buffer_free(&self->packed);
    buffer_free(&self->other);
    free(self->pending.items);
    free(self);
}

static void find(stored_place *out, change_group *self, const change *asked)
{
    const view *before = self->before;
    uint32_t number;

    buffer_clear(&self->key);
    change_key_write(&self->key, asked->source, asked->id);
    if (string_table_find(&number, &self->keys, buffer_slice(&self->key))) {
        const pending_key *known = &self->pending.items[number];

        stored_offers_place(out, before->offers, asked->source, asked->id, &known->state,
                            known->body);
        return;
    }
    stored_offers_find(out, before->offers, before->position, asked->source, asked->id);

    /* Those are stored already. */
    out->state.locations.list = SLICE("");
    out->state.locations.dates = SLICE("");

    /* A source that comes back after its removal starts its versions afresh. */
    if (change_state_latest(&out->state) <= manifest_removed_at(&before->release, asked->source))
        out->state.version = VERSION_NONE;
}

/* For the key that was last found. */
static void keep(change_group *self, const change *asked, change_state state, slice body)
{
    uint32_t number = string_table_add(&self->keys, buffer_slice(&self->key));

    if (number == self->pending.count)
        VECTOR_PUSH(&self->pending, (pending_key){0});
    if (asked->version != VERSION_NONE)
        state.version = asked->version;
    state.locations =
        location_patches_change(self->locations, asked, self->position, &self->bodies);
    self->pending.items[number] = (pending_key){state, body};
}

static void keep_patch(change_group *self, const change *asked, const stored_place *place,
                       const quick_patch *patch)
{
    change_state state = place->state;

    state.patched = quick_patch_apply(patch, state.patched);
    for (quick_field which = 0; which < QUICK_COUNT; which++)
        state.patched_at[which] =
            quick_patch_has(patch, which) ? self->position : state.patched_at[which];
    keep(self, asked, state, place->body);
}

static void refuse(change *asked, arena *pool, const char *reason)
{
    asked->outcome = CHANGE_REFUSED;
    asked->refusal = arena_copy(pool, slice_of(reason)).data;
}

static bool sets_amount(const quick_patch *patch, quick_field which)
{
    return quick_patch_has(patch, which) && patch->values.of[which] != AMOUNT_NONE;
}

/* Where a feed has a say, a write is kept as it was made, since it has to hold against another
 * snapshot too: one that is being read just now, or one that a rollback brings back. */
static bool has_feed(const change_group *self, slice source)
{
    return manifest_snapshot(&self->before->release, source) != NULL;
}

/* Whether the two differ in nothing but quick fields. */
static bool find_patch(quick_patch *out, change_group *self, offer current, const offer *wanted)
{
    quick_values before = quick_values_of(&current);

    *out = (quick_patch){.values = quick_values_of(wanted)};
    for (quick_field which = 0; which < QUICK_COUNT; which++)
        out->fields |= (unsigned)(before.of[which] != out->values.of[which]) << which;
    quick_values_put(&current, out->values);
    buffer_clear(&self->other);
    offer_pack(&self->other, &current);
    return slice_equals(buffer_slice(&self->other), buffer_slice(&self->packed));
}

static bool voids_location_patches(const change_group *self, const change *asked,
                                   const stored_place *place)
{
    return change_empties_locations(asked) &&
           stored_locations_since(self->before->offers, asked->source, &place->state) != 0;
}

/* `current` is NULL if it is not to be compared. */
static void add_offer(change_group *self, change *asked, const stored_place *place,
                      const offer *current, const offer *wanted)
{
    quick_patch patch;

    buffer_clear(&self->packed);
    offer_pack(&self->packed, wanted);
    asked->is_new = !place->exists;
    if (current == NULL || voids_location_patches(self, asked, place) ||
        !find_patch(&patch, self, *current, wanted)) {
        keep(self, asked, (change_state){place->state.version, .replaced_at = self->position},
             arena_copy(&self->bodies, buffer_slice(&self->packed)));
        return;
    }
    if (patch.fields == 0 && asked->locations.length == 0) {
        asked->outcome = CHANGE_UNCHANGED;
        patch.fields = 1U << QUICK_AVAILABILITY; /* as it is, to date the version */
    }
    if (asked->outcome != CHANGE_UNCHANGED || asked->version != VERSION_NONE)
        keep_patch(self, asked, place, &patch);
}

/* It stays an edit of the feed's offer, which release/redo_edits.h can make again on another. */
static void add_edit(change_group *self, const change *asked, const stored_place *place,
                     const offer *current, const offer *wanted)
{
    change_state state = place->state;
    quick_values before = quick_values_of(current);

    buffer_clear(&self->other);
    buffer_append(&self->other, place->was_put ? state.edited : SLICE(""));
    edited_fields_add(&self->other, current, wanted);
    state.edited = arena_copy(&self->bodies, buffer_slice(&self->other));
    state.replaced_at = self->position;
    state.is_deleted = false;
    for (quick_field which = 0; which < QUICK_COUNT; which++) {
        if (quick_values_of(wanted).of[which] != before.of[which])
            state.patched_at[which] = 0;
    }
    buffer_clear(&self->packed);
    offer_pack(&self->packed, wanted);
    keep(self, asked, state, arena_copy(&self->bodies, buffer_slice(&self->packed)));
}

static status add_put_or_edit(change_group *self, change *asked, const stored_place *place,
                              const change_batch *batch, error *err)
{
    bool compares = place->exists && !has_feed(self, asked->source);
    const offer *wanted = asked->item;
    offer current;
    offer edited;
    error refusal;

    if (compares || asked->kind != CHANGE_PUT) {
        status result =
            stored_offers_read(&current, self->reader, self->before->offers, place, err);

        if (result != STATUS_OK)
            return result;
    }
    if (asked->kind != CHANGE_PUT) {
        if (batch->edit(&edited, &current, asked, batch->context, &refusal) != STATUS_OK) {
            refuse(asked, batch->pool, refusal.message);
            return STATUS_OK;
        }
        wanted = &edited;
    }
    if (asked->kind != CHANGE_PUT && !compares &&
        (!place->was_put || place->state.edited.length > 0))
        add_edit(self, asked, place, &current, wanted);
    else
        add_offer(self, asked, place, compares ? &current : NULL, wanted);
    return STATUS_OK;
}

static status add_patch(change_group *self, change *asked, const stored_place *place,
                        const change_batch *batch, error *err)
{
    if (sets_amount(&asked->patch, QUICK_PRICE) || sets_amount(&asked->patch, QUICK_SALE_PRICE)) {
        offer current;
        status result =
            stored_offers_read(&current, self->reader, self->before->offers, place, err);

        if (result != STATUS_OK)
            return result;
        if (current.currency == CURRENCY_NONE && batch->edit != NULL)
            return add_put_or_edit(self, asked, place, batch, err);
        if (current.currency == CURRENCY_NONE) {
            refuse(asked, batch->pool, "the offer has no currency; give `currency` with its price");
            return STATUS_OK;
        }
    }
    keep_patch(self, asked, place, &asked->patch);
    return STATUS_OK;
}

static void add_delete(change_group *self, change *asked, const stored_place *place)
{
    if (!place->exists)
        asked->outcome = CHANGE_UNCHANGED;
    if (place->exists || asked->version != VERSION_NONE || has_feed(self, asked->source))
        keep(self, asked, (change_state){place->state.version, self->position, .is_deleted = true},
             SLICE(""));
}

static status add_change(change_group *self, change *asked, const change_batch *batch, error *err)
{
    stored_place place;
    status result;
    size_t at;

    asked->outcome = CHANGE_APPLIED;
    asked->is_new = false;
    find(&place, self, asked);
    self->locations = place.state.locations;
    if (asked->removes_locations && place.exists &&
        (result = location_patch_remove_all(asked, &place, self->before, self->reader, batch->pool,
                                            err)) != STATUS_OK)
        return result;
    if (has_feed(self, asked->source) && !manifest_find(&at, &self->before->release, asked->source))
        refuse(asked, batch->pool, "this source is a supplement, and has no offers of its own");
    else if (asked->version != VERSION_NONE && asked->version <= place.state.version)
        asked->outcome = CHANGE_STALE;
    else if (asked->kind == CHANGE_DELETE)
        add_delete(self, asked, &place);
    else if (asked->kind != CHANGE_PUT && !place.exists)
        asked->outcome = CHANGE_NOT_FOUND;
    else if (asked->kind == CHANGE_PATCH)
        return add_patch(self, asked, &place, batch, err);
    else
        return add_put_or_edit(self, asked, &place, batch, err);
    return STATUS_OK;
}

static void prefetch(change_group *self, const change *changes, size_t count)
{
    stored_place places[STORED_AT_ONCE];

    for (size_t i = 0; i < count; i++) {
        places[i].source = changes[i].source;
        places[i].id = changes[i].id;
    }
    stored_offers_prefetch(self->before->offers, places, count);
}

status change_group_add(change_group *self, change_batch *batch, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < batch->count; i++) {
        if (i % STORED_AT_ONCE == 0)
            prefetch(self, &batch->changes[i], MINIMUM(batch->count - i, STORED_AT_ONCE));
        result = add_change(self, &batch->changes[i], batch, err);
    }
    return result;
}

status change_group_append(change_group *self, database *db, error *err)
{
    buffer *records = &self->packed;

    buffer_clear(records);
    for (size_t i = 0; i < self->pending.count; i++) {
        const pending_key *known = &self->pending.items[i];

        change_record_write(records, string_table_get(&self->keys, i), &known->state,
                            known->state.replaced_at == self->position ? known->body : SLICE(""));
    }
    return records->length > 0 ? change_log_append(db, self->position, buffer_slice(records), err)
                               : STATUS_OK;
}
