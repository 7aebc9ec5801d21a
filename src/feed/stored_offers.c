#include "feed/stored_offers.h"

#include "base/parallel.h"
#include "feed/recipe.h"
#include "store/change_file.h"
#include "store/dictionary.h"

enum { SHORT_KEY_BYTES = 256, MANY_SOURCES = 64 };

typedef struct opening {
    stored_offers *self;
    const catalog *target;
    const workspace *staged;
    const stored_offers *earlier;
} opening;

static status open_set(offer_set **out, const opening *job, const manifest_source *source,
                       error *err)
{
    const stored_offers *earlier = job->earlier;
    size_t at;

    if (earlier != NULL && manifest_find(&at, &earlier->release, source->name) &&
        strcmp(earlier->release.sources.items[at].snapshot.text, source->snapshot.text) == 0) {
        *out = offer_set_retain(earlier->sets[at]);
        return STATUS_OK;
    }

    char *path = workspace_find(job->staged, job->target, source->snapshot);
    status result = offer_set_open(out, path, err);

    free(path);
    return result;
}

static status open_layer(void *context, size_t layer, size_t worker, error *err)
{
    const opening *job = context;
    const manifest *release = &job->self->release;

    (void)worker;
    if (layer < release->sources.count)
        return open_set(&job->self->sets[layer], job, &release->sources.items[layer], err);
    layer -= release->sources.count;

    char *path = workspace_find(job->staged, job->target, release->change_files.items[layer]);
    status result = change_file_open(&job->self->changes[layer], path, err);

    free(path);
    return result;
}

status stored_offers_open(stored_offers **out, const manifest *release, const catalog *target,
                          const workspace *staged, const stored_offers *earlier, error *err)
{
    stored_offers *self = NEW(stored_offers);

    self->holders = 1;
    manifest_copy(&self->release, release);
    self->sets = NEW_ARRAY(offer_set *, release->sources.count);
    self->changes = NEW_ARRAY(snapshot *, release->change_files.count);
    self->tail = change_tail_new(release->folded_at);
    self->typing = ARENA_ZEROED(&self->release.strings, recipe, 1);

    status result = declared_fields_compile(&self->typing->declared, &release->schema,
                                            &self->release.strings, err);

    if (result == STATUS_OK)
        result = parallel_for(stored_layer_count(self),
                              release->sources.count >= MANY_SOURCES ? parallel_cores() : 1,
                              open_layer, &(opening){self, target, staged, earlier}, err);
    if (result == STATUS_CORRUPT)
        error_append(err, "; `aisle verify` tells the way out");
    if (result != STATUS_OK) {
        stored_offers_release(self);
        self = NULL;
    }
    *out = self;
    return result;
}

stored_offers *stored_offers_retain(stored_offers *self)
{
    self->holders++;
    return self;
}

void stored_offers_release(stored_offers *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    for (size_t i = 0; i < self->release.sources.count; i++)
        offer_set_release(self->sets[i]);
    for (size_t i = 0; i < self->release.change_files.count; i++)
        snapshot_close(self->changes[i]);
    change_tail_free(self->tail);
    manifest_free(&self->release);
    free(self->sets);
    free(self->changes);
    free(self);
}

size_t stored_layer_count(const stored_offers *self)
{
    return self->release.sources.count + self->release.change_files.count;
}

const snapshot *stored_layer(const stored_offers *self, size_t layer)
{
    size_t sources = self->release.sources.count;

    return layer < sources ? offer_set_snapshot(self->sets[layer]) : self->changes[layer - sources];
}

/* Sets the state unless `has_state`, and the place of the offer that was put, if that counts. */
static void look_in_files(stored_place *out, const stored_offers *self, slice key, bool has_state,
                          int64_t floor)
{
    for (size_t i = 0; i < self->release.change_files.count; i++) {
        if (has_state && (out->state.replaced_at <= floor || out->state.is_deleted))
            return;
        if (!snapshot_find(&out->entry, self->changes[i], key))
            continue;

        change_state found = change_file_state(self->changes[i], out->entry);

        out->state = has_state ? out->state : found;
        has_state = true;
        if (found.has_body) {
            out->layer = self->release.sources.count + i;
            out->exists = true;
            return;
        }
    }
}

static void settle(stored_place *out, const stored_offers *self, slice key, bool has_state)
{
    int64_t floor = manifest_floor(&self->release, out->source);

    if (out->body.length == 0)
        look_in_files(out, self, key, has_state, floor);
    out->patch = change_state_patch(&out->state, floor);
    out->was_put = out->state.replaced_at > floor && !out->state.is_deleted;
    if (out->state.replaced_at > floor) {
        out->exists = out->was_put && (out->exists || out->body.length > 0);
        return;
    }
    out->body = (slice){0};
    out->exists = manifest_find(&out->layer, &self->release, out->source) &&
                  snapshot_find(&out->entry, stored_layer(self, out->layer), out->id);
}

/* Most keys fit the stack, and this is on the path of every hit. */
static void find_or_place(stored_place *out, const stored_offers *self, int64_t position,
                          bool has_state)
{
    char room[SHORT_KEY_BYTES];
    bool is_short = out->source.length + out->id.length < sizeof room;
    buffer key = is_short ? (buffer){room, 0, sizeof room} : (buffer){0};

    change_key_write(&key, out->source, out->id);

    const change_node *node =
        has_state ? NULL : change_tail_find(self->tail, buffer_slice(&key), position);

    if (node != NULL) {
        change_state_unpack(&out->state, node->state);
        out->body = node->body;
    }
    settle(out, self, buffer_slice(&key), has_state || node != NULL);
    if (!is_short)
        buffer_free(&key);
}

typedef struct hashed_key {
    uint64_t of_key;
    uint64_t of_id;
    const snapshot *file; /* its source's, or NULL */
} hashed_key;

static hashed_key hash_key(const stored_offers *self, const stored_place *place, buffer *key)
{
    size_t layer;

    buffer_clear(key);
    change_key_write(key, place->source, place->id);
    return (hashed_key){
        slice_hash(buffer_slice(key)), slice_hash(place->id),
        manifest_find(&layer, &self->release, place->source) ? stored_layer(self, layer) : NULL};
}

static void prefetch_key(const stored_offers *self, const hashed_key *key, int step)
{
    uint32_t entry;

    change_tail_prefetch(self->tail, key->of_key, step);
    for (size_t i = 0; i < self->release.change_files.count; i++)
        change_file_prefetch(self->changes[i], key->of_key, step);
    if (key->file != NULL && snapshot_prefetch_id(&entry, key->file, key->of_id, step))
        snapshot_prefetch_entry(key->file, entry, step - 1);
}

void stored_offers_prefetch(const stored_offers *self, const stored_place *places, size_t count)
{
    hashed_key keys[STORED_AT_ONCE];
    buffer scratch = {0};

    ASSERT(count <= STORED_AT_ONCE);
    for (size_t i = 0; i < count; i++) {
        keys[i] = hash_key(self, &places[i], &scratch);
        prefetch_key(self, &keys[i], 0);
    }
    for (int step = 1; step < DICTIONARY_PREFETCH_STEPS; step++) {
        for (size_t i = 0; i < count; i++)
            prefetch_key(self, &keys[i], step);
    }
    buffer_free(&scratch);
}

static void prefetch_stored(const stored_offers *self, const stored_place *place, int step)
{
    if (place->exists && place->body.length == 0)
        snapshot_prefetch_entry(stored_layer(self, place->layer), place->entry, step);
}

void stored_offers_find_all(stored_place *places, size_t count, const stored_offers *self,
                            int64_t position)
{
    stored_offers_prefetch(self, places, count);
    for (size_t i = 0; i < count; i++) {
        stored_offers_find(&places[i], self, position, places[i].source, places[i].id);
        prefetch_stored(self, &places[i], 0);
    }
    for (size_t i = 0; i < count; i++)
        prefetch_stored(self, &places[i], 1);
}

void stored_offers_prefetch_read(const stored_offers *self, const stored_place *place)
{
    prefetch_stored(self, place, 2);
}

void stored_offers_find(stored_place *out, const stored_offers *self, int64_t position,
                        slice source, slice id)
{
    *out = (stored_place){source, id, .state = CHANGE_STATE_NONE};
    find_or_place(out, self, position, false);
}

void stored_offers_place(stored_place *out, const stored_offers *self, slice source, slice id,
                         const change_state *state, slice body)
{
    *out = (stored_place){source, id, .body = body, .state = *state};
    find_or_place(out, self, 0, true);
}

static status read_staged(offer *out, offer_reader *reader, const stored_offers *self,
                          const offer_set *set, uint32_t entry, error *err)
{
    status result = offer_read(out, reader, set, entry, err);

    if (result == STATUS_OK && self->typing->declared.count > 0 &&
        !field_schema_equals(offer_set_schema(set), &self->release.schema))
        offer_reader_conform(out, reader, self->typing);
    return result;
}

static status read_written(offer *out, offer_reader *reader, const stored_offers *self, slice body,
                           error *err)
{
    status result = offer_read_packed(out, reader, body, err);

    if (result == STATUS_OK)
        offer_reader_conform(out, reader, self->typing);
    return result;
}

/* The index relies on every offer having both parts of its key. */
static status check_key(status result, const offer *item, error *err)
{
    if (result == STATUS_OK && (item->source.length == 0 || item->id.length == 0))
        return error_set(err, STATUS_CORRUPT,
                         "a stored offer lacks its source or its id; import the source again");
    return result;
}

status stored_layer_read(offer *out, offer_reader *reader, const stored_offers *self, size_t layer,
                         uint32_t entry, error *err)
{
    if (layer < self->release.sources.count)
        return check_key(read_staged(out, reader, self, self->sets[layer], entry, err), out, err);

    const snapshot *file = stored_layer(self, layer);
    slice body;
    status result = change_file_body(&body, offer_reader_records(reader), file, entry, err);

    if (result == STATUS_OK && (result = read_written(out, reader, self, body, err)) == STATUS_OK)
        change_key_read(&out->source, &out->id, snapshot_id(file, entry));
    return check_key(result, out, err);
}

status stored_offers_read(offer *out, offer_reader *reader, const stored_offers *self,
                          const stored_place *place, error *err)
{
    status result = place->body.length > 0
                        ? read_written(out, reader, self, place->body, err)
                        : stored_layer_read(out, reader, self, place->layer, place->entry, err);

    if (result != STATUS_OK)
        return result;
    if (place->body.length > 0) {
        out->source = place->source;
        out->id = place->id;
    }
    if (place->patch.fields != 0)
        quick_values_put(out, quick_patch_apply(&place->patch, quick_values_of(out)));
    return check_key(STATUS_OK, out, err);
}
